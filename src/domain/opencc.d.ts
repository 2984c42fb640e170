declare module "opencc-js/dict/TSCharacters" {
  /** OpenCC's character table, as `體 体|寫 写`. */
  const pairs: string;
  export default pairs;
}
