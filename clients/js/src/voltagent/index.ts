export { RemanentEmbedding } from "./embedding.js";
export { RemanentRetriever, type RemanentRetrieverOptions } from "./retriever.js";
export { RemanentStorage, type RemanentStorageOptions } from "./storage/adapter.js";
export { RemanentVectors, type RemanentVectorsOptions } from "./vectors.js";
