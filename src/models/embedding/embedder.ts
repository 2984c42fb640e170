/** Typical cosines under one model: of unrelated texts, and of a query with a text that answers it. */
export interface Scale {
  unrelated: number;
  related: number;
}

/** Turns text into unit vectors. Calls may overlap. */
export interface Embedder {
  /** Changes whenever the vectors would. */
  readonly id: string;
  /** Lets a relevance cut-off follow the model. */
  readonly scale: Scale;
  /** One vector, in bounded time however long the query is. */
  embedQuery(text: string): Promise<Float32Array>;
  /**
   * One or more vectors for each text: several when it is longer than the model's window, so that it is
   * still found by its last sentence. Big batches use every core.
   */
  embedPassages(texts: string[], signal?: AbortSignal): Promise<Float32Array[][]>;
  close(): Promise<void>;
}
