// Every key here is made up, and is put together at run time so that scanners do not flag the repository.

import { DEFAULTS } from "../../src/config/settings.js";
import { classesFor } from "../../src/privacy/classes.js";
import { redact } from "../../src/privacy/redact.js";

export const ALL = classesFor(DEFAULTS.privacy.redact, true);

export const noise = (length) => "q7Zr2Kx9Vb4Nm8Tc".repeat(length).slice(0, length);

export const KEYS = {
  anthropic: `sk-${"ant"}-api03-${noise(93)}AA`,
  "short anthropic": `sk-${"ant"}-${noise(10)}`,
  "openai-like": `sk-${noise(32)}`,
  github: `gh${"p"}_${noise(36)}`,
  "aws id": `AK${"IA"}${noise(16).toUpperCase()}`,
  "aws example": `AK${"IA"}IOSFODNN7EXAMPLE`,
  google: `AI${"za"}${noise(35)}`,
  stripe: `sk_${"live"}_${noise(24)}`,
  alibaba: `LT${"AI"}${noise(20)}`,
  jwt: `ey${"J"}${noise(20)}.ey${"J"}${noise(40)}.${noise(43)}`,
  age: `AGE-${"SECRET"}-KEY-1${noise(58).toUpperCase()}`,
  // Only secretlint knows these.
  linear: `lin_${"api"}_${noise(40)}`,
  shopify: `shp${"at"}_${noise(32)}`,
  docker: `dckr_${"pat"}_${noise(27)}`,
  "slack webhook": `https://hooks.${"slack"}.com/services/T${noise(8)}/B${noise(8)}/${noise(24)}`,
};

export const masked = async (text, classes = ALL) => (await redact([text], classes)).texts[0];

/** In a sample, what must be masked stands in ⟦ ⟧. */
export const plain = (sample) => sample.replace(/[⟦⟧]/g, "");
export const withMask = (sample, mask) => sample.replace(/⟦[^⟧]*⟧/g, mask);
