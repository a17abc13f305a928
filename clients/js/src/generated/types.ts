// Made from docs/openapi.json by `npm run generate`. Do not edit.

export interface Access {
  /** The tenant that the caller reaches. */
  tenant: string;
  /** The one user that they are limited to, if any. */
  user: string | null;
  /** Whether they are refused every change. */
  read_only: boolean;
  /** Remanent's version. */
  version: string;
}

export interface AddFact {
  /** Whose memory. */
  user: string;
  /** What it says. */
  text: string;
  /**
   * Whose life it tells of. Default: the subject of the fact that it replaces, or else the
   * user.
   */
  subject?: string | null;
  /** The agent that it belongs to. */
  agent?: string | null;
  /** From when it holds. Default: the present. */
  time?: string | Date | null;
  /** When it lapses. */
  expires_at?: string | Date | null;
  /** The id of a fact that it supersedes. */
  replaces?: string | null;
  /** The messages and facts that it was made from. Forgetting one of those erases it. */
  derived_from?: RecordId[];
  /** Your own data, which comes back unchanged. */
  metadata?: Record<string, unknown>;
}

export interface AddMessages {
  messages: NewMessage[];
  /**
   * Reply only once they are embedded and read for facts too, or at the deadline. Default:
   * `false`.
   */
  wait?: boolean;
  /** The deadline, in seconds. Default: `30`. */
  wait_seconds?: number;
  /**
   * Makes it safe to send the request again: messages without ids get the same ones each time.
   * The `Idempotency-Key` header does the same.
   */
  idempotency_key?: string | null;
}

export interface Added {
  /** Their ids, in the order given. They are durable. */
  ids: string[];
  /** With `wait`, how many facts they gave. */
  facts?: number | null;
  /** With `wait`, the ids whose work was not finished by the deadline. */
  pending?: string[] | null;
  /** With `wait`, the ids whose work failed. It is tried again. */
  failed?: string[] | null;
  /** Why. */
  notices?: Notice[];
}

/** What `Memory::run_operation` gave. */
export interface Answer {
  /** Text, messages for `read_message`, or null when there is nothing to give. */
  result: unknown;
  /** What went less well than it could have. */
  notices?: Notice[];
}

export interface AnyUser {
  /** Whose memory. Default: all that the key reaches. */
  user?: string | null;
}

export interface AppendFile {
  /** Default: the user's own for a key that is bound to one, and otherwise `default`. */
  space?: string | null;
  path: string;
  content: string;
}

export interface AppendMessages {
  /** The conversation's id. */
  conversation: string;
  messages: NewMessage[];
  /** As for `add_messages`. */
  idempotency_key?: string | null;
}

/** What an append did. */
export interface Appended {
  /** The byte at which the content starts, which is the file's previous size. */
  offset: number;
  /** The file's new version. */
  version: number;
}

/** Why a `Fact` is superseded. */
export type Cause = "changed" | "contained" | "edited" | "replaced" | "expired";

export interface ClearMessages {
  /** Whose memory. */
  user: string;
  /** Only in this conversation. Default: in all. */
  conversation?: string | null;
  /** Leave the facts that only those messages supported. Default: the setting, which is off. */
  keep_facts?: boolean | null;
}

export interface ClearVectors {
  /** Default: `default`. */
  collection?: string;
}

/** A conversation that has a record of its own. Messages need none. */
export interface Conversation {
  /** Unique in the tenant. */
  id: string;
  /** Whose it is. */
  user: string;
  /** What it is held with, such as an agent's id. It may be empty. */
  resource: string;
  /** It may be empty. */
  title: string;
  /** Your own data. The key `workingMemory` holds its working memory. */
  metadata: Record<string, unknown>;
  /** Set by the store. */
  created_at: string;
  /** Set by the store at each change of this record. Messages leave it alone. */
  updated_at: string;
  /** When it is deleted by itself. */
  expires_at?: string | null;
  /**
   * Whether its facts stay when it expires or is deleted. Default: the setting, as it is when
   * the expiry is set.
   */
  keep_facts?: boolean | null;
}

/** What conversations can be sorted by. */
export type ConversationOrder = "updated_at" | "created_at" | "title";

/** Part of a long list. */
export interface ConversationPage {
  /** This part. */
  items: Conversation[];
  /** The cursor for the next part, if there is one. */
  next: string | null;
}

export interface Count {
  count: number;
}

export interface CountConversations {
  /** Only those that this user owns. */
  user?: string;
  /** Only those with this resource. */
  resource?: string;
}

export interface CountVectors {
  /** Default: `default`. */
  collection?: string;
}

export interface CreateConversation {
  /** Unique in the tenant. */
  id: string;
  /** Whose it is. */
  user: string;
  /** What it is held with, such as an agent's id. */
  resource?: string;
  title?: string;
  /** Your own data. */
  metadata?: Record<string, unknown>;
  /** When it is deleted by itself. */
  expires_at?: string | Date | null;
  /** Leave its facts when it expires or is deleted. Default: the setting, which is off. */
  keep_facts?: boolean | null;
}

/** Words in a message that refer to a date, and the days they meant when they were said. */
export interface DateRange {
  /** The words, such as "last week". */
  text: string;
  /** The first day, in the speaker's time zone. */
  from: string;
  /** The last day, inclusive. */
  to: string;
}

export interface DeleteConversation {
  /** The conversation's id. */
  id: string;
  /**
   * Leave the facts that only its messages supported. Default: the conversation's, or the
   * setting.
   */
  keep_facts?: boolean;
}

export interface DeleteFile {
  /** Default: the user's own for a key that is bound to one, and otherwise `default`. */
  space?: string;
  /** Split at each slash. Everything else in it is literal. */
  path: string;
}

export interface DeleteMessages {
  /** Whose memory. */
  user: string;
  /** The conversation that they are in. */
  conversation: string;
  /** Unknown ones are no error. */
  ids: string[];
  /** Leave the facts that only those messages supported. Default: the setting, which is off. */
  keep_facts?: boolean | null;
}

export interface DeleteVectors {
  /** Default: `default`. */
  collection?: string | null;
  /** Unknown ones are no error. */
  ids: string[];
}

export interface DeleteWorkflowState {
  /** The run's id. */
  id: string;
}

export interface DeleteWorkingMemory {
  /** For a user's. Give this or `conversation`. */
  user?: string;
  /** For a conversation's. */
  conversation?: string;
}

export interface Deleted {
  /** How many there were. */
  deleted: number;
}

export interface EditFact {
  /** Whose memory. */
  user: string;
  /** The fact's id. */
  id: string;
  /** A corrected text. */
  text?: string | null;
  /** A new time at which it lapses, or null for never. */
  expires_at?: string | Date | null;
  /** In place of the old. */
  metadata?: Record<string, unknown> | null;
}

export interface Embed {
  input: Texts;
  /**
   * The server's, or `default`. Another goes to the chat proxy's upstream, or else is an
   * error.
   */
  model?: string | null;
  /** Default: `float`. */
  encoding_format?: EncodingFormat | null;
  /** If given it must be the model's. */
  dimensions?: number | null;
  /** Ignored. */
  user?: string | null;
}

export interface Embedding {
  /** Always `embedding`. */
  object: string;
  /** The text's position. */
  index: number;
  embedding: EncodedVector;
}

export interface Embeddings {
  /** Always `list`. */
  object: string;
  /** The model's name. */
  model: string;
  data: Embedding[];
}

/** Of unit length. In base64, it is little-endian 32-bit floats. */
export type EncodedVector = number[] | string;

export type EncodingFormat = "float" | "base64";

export interface EraseSpace {
  /** Its name. */
  space: string;
}

/** What kind of failure it is. Later releases may add more. */
export type ErrorCode =
  | "invalid_input"
  | "unauthorized"
  | "forbidden"
  | "not_found"
  | "method_not_allowed"
  | "request_timeout"
  | "already_exists"
  | "condition_failed"
  | "too_large"
  | "busy"
  | "internal"
  | "store"
  | "newer_format"
  | "worker"
  | "io"
  | "model"
  | "unavailable"
  | "store_full";

export interface Exists {
  exists: boolean;
}

export interface ExportMemory {
  /** Whose memory. Default: all that the key reaches. */
  user?: string;
}

/**
 * Something that is, or was, true about someone. It has two time lines: when it held
 * (`valid_from`, `valid_to`), and when the memory learned that (`recorded_at`,
 * `superseded_at`).
 */
export interface Fact {
  /** Unique within its user's memory, and kept through edits, export and import. */
  id: string;
  /** Whose memory it is in. */
  user: string;
  /**
   * Whose life it tells of, and so who "I" is in its text: the speaker's name, or else the
   * user.
   */
  subject: string;
  /** What it says. */
  text: string;
  /** Where it came from. */
  kind: FactKind;
  /** The part of the profile that an insight covers. */
  attribute?: string | null;
  /** Whether it still holds. */
  status: FactStatus;
  /** When it was first said. */
  valid_from: string;
  /** When it stopped holding. */
  valid_to: string | null;
  /** When it was stored. */
  recorded_at: string;
  /** The id of the fact that took its place. */
  superseded_by: string | null;
  /** When that was stored. */
  superseded_at?: string | null;
  /** Why it is superseded. */
  cause?: Cause | null;
  /** When it lapses, if it has been given a time. */
  expires_at?: string | null;
  /** The agent that heard it. */
  agent: string | null;
  /** The dates that it mentions. */
  dates: DateRange[];
  /** The writer's own data, and an LLM's `keywords`. */
  metadata: Record<string, unknown>;
  /** The messages that say it, oldest first. */
  sources: MessageId[];
}

/** Where a `Fact` came from. */
export type FactKind = "observation" | "manual" | "insight";

/** Part of a long list. */
export interface FactPage {
  /** This part. */
  items: Fact[];
  /** The cursor for the next part, if there is one. */
  next: string | null;
}

/** Whether a `Fact` still holds. */
export type FactStatus = "current" | "superseded";

export type FactsWanted = "current" | "all";

/** A whole file. */
export interface File {
  /** Its text. */
  content: string;
  /** Each write, append and move raises it. */
  version: number;
}

/** What has happened to a file. Paths are absolute. */
export type FileEvent =
  | {
      event: "written";
      /** Where it is. */
      path: string;
      /** Its version now. */
      version: number;
    }
  | {
      event: "deleted";
      /** Where it was. */
      path: string;
    }
  | {
      event: "missed";
    };

export interface FileExists {
  /** Default: the user's own for a key that is bound to one, and otherwise `default`. */
  space?: string;
  /** Split at each slash. Everything else in it is literal. */
  path: string;
}

export interface FileRange {
  /** The bytes, in base64, since a range may cut a character. */
  base64: string;
  /** The bytes in the whole file. */
  size: number;
  version: number;
}

export interface FileVersions {
  /** By absolute path. */
  versions: Record<string, number>;
}

/** Give exactly one of `all`, `conversation`, `fact`, `before` and `text`. */
export interface Forget {
  /** Whose memory. */
  user: string;
  /** Everything about the user. Default: `false`. */
  all?: boolean;
  /** One conversation. */
  conversation?: string | null;
  /** Only this message of the conversation. */
  message?: string | null;
  /** One fact, and the words that it came from. */
  fact?: string | null;
  /** What was said before this time. */
  before?: string | Date | null;
  /** A string to redact in all of the user's records. */
  text?: string | null;
  /** Only say what would be erased. Default: `false`. */
  dry_run?: boolean;
}

/** What was erased, and what was left. Each list names at most 1,000 records. */
export interface Forgotten {
  /** The number of messages. */
  messages: number;
  /** The number of facts, not counting insights and old wordings that went with them. */
  facts: number;
  /** The records that stay, with the forgotten words replaced by an ellipsis in brackets. */
  redacted?: RecordId[];
  /** The records that still have a name, a number or an uncommon word of the forgotten text. */
  possible_copies?: RecordId[];
  /** The records whose writer had seen the forgotten text, and may have put it in other words. */
  exposed?: RecordId[];
  /**
   * The search engine was out of reach, or this process has none set, so its index still has
   * their vectors and digests. No recall finds them, and the next process to reach it deletes
   * them.
   */
  search_pending?: boolean;
}

export interface GetConversation {
  /** The conversation's id. */
  id: string;
}

export interface GetFact {
  /** Whose memory. */
  user: string;
  /** The fact's id. */
  id: string;
}

export interface GetHealthReply {
  status: "ok";
}

export interface GetHistory {
  /** Whose memory. */
  user: string;
  /** The conversation's id. */
  conversation: string;
  /** Only those with one of these roles. */
  roles?: Role[];
  /** Only those said after this time, to the microsecond. */
  after?: string | Date;
  /** Only those said before this time. */
  before?: string | Date;
  /** Only the newest so many of those that pass the filters. Default: all. */
  last?: number;
}

export interface GetProfile {
  /** Whose memory. */
  user: string;
}

export interface GetVector {
  /** Default: `default`. */
  collection?: string;
  /** The item's id. */
  id: string;
}

export interface GetWindow {
  /** Whose memory. */
  user: string;
  /** The conversation's id. */
  conversation: string;
  /** How many messages at most. */
  last?: number;
  /** How many estimated tokens they may have together. */
  max_tokens?: number;
  /**
   * Summarise what came before. The summary is stored, so this needs a key that may write.
   * Default: `false`.
   */
  summary?: boolean;
}

export interface GetWorkflowState {
  /** The run's id. */
  id: string;
}

export interface GetWorkingMemory {
  /** For a user's. Give this or `conversation`. */
  user?: string;
  /** For a conversation's. */
  conversation?: string;
}

/** Something that was recalled. */
export interface Hit {
  /** What it is. */
  kind: HitKind;
  /** Its id. */
  id: string;
  /** A message's conversation. */
  conversation?: string | null;
  /** A message's role. */
  role?: Role | null;
  /** Who spoke, or a fact's subject. */
  name?: string | null;
  /** When it was first said. */
  time: string;
  /** All of its text, with credentials masked and without any context block that it repeats. */
  text: string;
  /** The part of a long text that best matches the query. */
  excerpt?: string | null;
  /** The agent that took part. */
  agent?: string | null;
  /** The writer's own data. */
  metadata: Record<string, unknown>;
  /** The dates that the text mentions. */
  dates: DateRange[];
  /** The messages that a fact comes from. */
  sources?: MessageId[];
  /** Whether what it says has been overtaken. */
  superseded?: boolean;
  /** Orders the hits of one query, and means nothing beyond that. */
  score: number;
  /** From 0 to 1, and comparable between queries. From `Hit::RELEVANT` it enters the context. */
  relevance: number;
  /** Each signal's share of the score, on request. The signals may differ between releases. */
  explain?: Record<string, number> | null;
}

/** What kind of thing a `Hit` is. */
export type HitKind = "message" | "fact" | "insight";

export interface ImportMemory {
  /** The user of messages that name none. */
  user?: string;
  /** List every message under `outcomes`. Default: `false`. */
  each?: boolean;
  /** Also bring back what was forgotten. Default: `false`. */
  revive?: boolean;
}

/** What an import did. */
export interface Imported {
  /** Messages that were new. */
  added: number;
  /** Messages that replaced a different one with the same id. */
  replaced: number;
  /** Messages that were stored already. */
  unchanged: number;
  /** Messages and facts that were left out, because they had been forgotten. */
  forgotten: number;
  /** Files of an export that were new, or replaced a different one. */
  files: number;
  /**
   * Conversations, steps, summaries, working memories, workflow states and vectors that were
   * new.
   */
  records: number;
  /** Whose messages they were. */
  users: string[];
  /** The facts found, each once for every message that says it. */
  facts: number;
  /** Messages that wait for their vectors or facts, but have not failed. */
  pending: number;
  /** Messages that are kept, but whose work failed. */
  failed: Outcome[];
  /** What became of each message, by user and then in the file's order. */
  outcomes?: Outcome[];
  /**
   * What could not be read. Everything else was kept. Past 10,000, the last only counts the
   * rest.
   */
  problems: Problem[];
  /** Why some messages may lack their vectors or facts. */
  notices?: Notice[];
}

export interface ListConversations {
  /** Only those that this user owns. */
  user?: string;
  /** Only those with this resource. */
  resource?: string;
  /** Default: `updated_at`. */
  order?: ConversationOrder;
  /** Smallest first. Default: `false`. */
  ascending?: boolean;
  /** How many the first page passes over. Default: `0`. */
  offset?: number;
  /** The size of the page. Default: `100`. */
  limit?: number;
  /** The `next` of the page before. */
  cursor?: string;
}

export interface ListFacts {
  /** Whose memory. */
  user: string;
  /** Default: `current`. */
  status?: FactsWanted;
  /** As things stood at this time. */
  as_of?: string | Date;
  /** Only these kinds. Default: observations and manual facts. */
  kinds?: FactKind[];
  /** Only those about this subject. */
  subject?: string;
  /** Only those that this agent heard. */
  agent?: string;
  /** The size of the page. Default: `100`. */
  limit?: number;
  /** The `next` of the page before. */
  cursor?: string;
}

export interface ListFileVersions {
  /** Default: the user's own for a key that is bound to one, and otherwise `default`. */
  space?: string;
  /** Default: the root. */
  path?: string;
}

export interface ListFiles {
  /** Default: the user's own for a key that is bound to one, and otherwise `default`. */
  space?: string;
  /** Default: the root. */
  path?: string;
}

export interface ListMessages {
  /** Whose memory. */
  user: string;
  /** Only this conversation's. */
  conversation?: string;
  /** The size of the page. Default: `100`. */
  limit?: number;
  /** The `next` of the page before. */
  cursor?: string;
}

export interface ListSteps {
  /** Whose memory. */
  user: string;
  /** The conversation's id. */
  conversation: string;
  /** Only those of this run of the agent. */
  operation?: string;
  /** Only the last so many. Default: all. */
  last?: number;
}

export interface ListTranscripts {
  /** Whose memory. */
  user: string;
  /** The size of the page. Default: `100`. */
  limit?: number;
  /** The `next` of the page before. */
  cursor?: string;
}

export interface ListUnfinished {
  /** Whose memory. Default: all that the key reaches. */
  user?: string;
}

export interface ListUsers {
  /** The size of the page. Default: `100`. */
  limit?: number;
  /** The `next` of the page before. */
  cursor?: string;
}

/** A stored message, with its defaults filled in and the dates that it mentions resolved. */
export interface Message {
  /** Whose memory it is in. */
  user: string;
  /** The conversation that it belongs to. */
  conversation: string;
  /** Its id within the conversation. */
  id: string;
  /** Which side it comes from. */
  role: Role;
  /** Who spoke. */
  name?: string | null;
  /** When it was said. */
  time: string;
  /** What was said. Empty only if it has parts and none of them is text. */
  text: string;
  /** Structured content, as it was written. */
  parts?: unknown[] | null;
  /** The agent that took part. */
  agent?: string | null;
  /** The writer's own data. */
  metadata: Record<string, unknown>;
  /** When it is deleted by itself. */
  expires_at?: string | null;
  /** What was recalled for this reply. */
  exposed_to?: RecordId[];
  /** The messages and facts that it was made from. */
  derived_from?: RecordId[];
  /** The dates that the text mentions. */
  dates: DateRange[];
}

/** Names one of a user's messages. */
export interface MessageId {
  /** The conversation that it is in. */
  conversation: string;
  /** Its id there. */
  id: string;
}

/** A whole list. */
export interface MessageList {
  items: Message[];
}

/** Part of a long list. */
export interface MessagePage {
  /** This part. */
  items: Message[];
  /** The cursor for the next part, if there is one. */
  next: string | null;
}

export interface MoveFile {
  /** Default: the user's own for a key that is bound to one, and otherwise `default`. */
  space?: string | null;
  from: string;
  to: string;
  /** Whether it may land on files that exist. Default: `false`. */
  replace?: boolean;
}

export interface Moved {
  /** How many files. */
  moved: number;
}

/** A whole list of names. */
export interface Names {
  items: string[];
}

/**
 * A message to store. Only `user` and `text` (or `parts`) are required. Reading one from
 * JSON is tolerant: it takes `content` for `text`, keys in any case, numeric ids and the
 * like, and keeps unknown keys in `metadata`.
 */
export interface NewMessage {
  /** Whose memory it goes into. */
  user: string;
  /** The conversation that it belongs to. Default: `default`. */
  conversation?: string | null;
  /**
   * Its id within the conversation. Writing an id again replaces that message. Default: a new
   * id.
   */
  id?: string | null;
  /** Which side it comes from. Default: `user`. */
  role?: Role;
  /** Who spoke. */
  name?: string | null;
  /** When it was said. Default: the time of receipt. */
  time?: string | Date | null;
  /** What was said. If empty, it is taken from the text parts. */
  text?: string;
  /** Structured content, such as tool calls and files, which comes back unchanged. */
  parts?: unknown[] | null;
  /** The agent that took part. */
  agent?: string | null;
  /** Your own data, which comes back unchanged. */
  metadata?: Record<string, unknown>;
  /** When it is deleted by itself. */
  expires_at?: string | Date | null;
  /**
   * What was recalled for this reply: a recall's `included`. Forgetting one of those redacts
   * it.
   */
  exposed_to?: RecordId[];
  /** The messages and facts that it was made from. Forgetting one of those erases it. */
  derived_from?: RecordId[];
}

/** No input, or nothing to report. */
export type Nothing = Record<string, never>;

/** Why a result may be poorer than it could be, and what to do about it. */
export interface Notice {
  /** Which case it is. */
  code: NoticeKind;
  /** The same, for people. */
  message: string;
}

/** The kinds of `Notice`. */
export type NoticeKind =
  | "keywords_only"
  | "model_changed"
  | "unembedded"
  | "not_reranked"
  | "no_messages"
  | "unfinished"
  | "ignored_reply"
  | "ignored_setting"
  | "damaged"
  | "search_unavailable";

export interface OneFact {
  /** Whose memory. */
  user: string;
  /** The fact's id. */
  id: string;
}

export interface OneUser {
  /** Whose memory. */
  user: string;
}

export interface Operation {
  name: string;
  description: string;
}

/** A whole list. */
export interface OperationList {
  items: Operation[];
}

/**
 * How far the work on one message has come, or why an `operation` has failed. The message
 * itself is safe either way.
 */
export interface Outcome {
  /** Whose memory it is in. */
  user: string;
  /** Its conversation. */
  conversation: string;
  /** Its id. */
  id: string;
  /**
   * The background operation that failed for this user, such as the one that writes the
   * profile. It is about no one message, so `conversation` and `id` are empty.
   */
  operation?: string | null;
  /** How many facts have it among their sources. */
  facts: number;
  /** Whether it waits for its vectors or its facts, or they for theirs. */
  pending: boolean;
  /** Why the last try failed, if it did. There will be another. */
  error?: string | null;
}

/** A whole list. */
export interface OutcomeList {
  items: Outcome[];
}

/** A part of a file that could not be imported, and why. It never quotes a message's text. */
export interface Problem {
  /** The line on which the faulty record starts, counted from 1. */
  line?: number | null;
  /** What a line number cannot say: the zip entry, the conversation, the item of an array. */
  place?: string | null;
  /** What is wrong. */
  cause: string;
}

export interface QueryWorkflowStates {
  /** Only this workflow's. */
  workflow?: string | null;
  /** Only those with this status. */
  status?: string | null;
  /** Only this user's. */
  user?: string | null;
  /** Only those created at this time or later. */
  from?: string | Date | null;
  /** Only those created at this time or earlier. */
  to?: string | Date | null;
  /** Keys that their metadata must have, with values that are equal throughout. */
  metadata?: Record<string, unknown>;
  /** How many the first page passes over. Default: `0`. */
  offset?: number;
  /** The size of the page. Default: `100`. */
  limit?: number;
  /** The `next` of the page before. */
  cursor?: string | null;
}

export interface ReadFile {
  /** Default: the user's own for a key that is bound to one, and otherwise `default`. */
  space?: string;
  /** Split at each slash. Everything else in it is literal. */
  path: string;
}

export interface ReadFileRange {
  /** Default: the user's own for a key that is bound to one, and otherwise `default`. */
  space?: string;
  /** The file's path. */
  path: string;
  /** The first byte. Default: `0`. */
  start?: number;
  /** The first byte that is left out. Default: the end. */
  end?: number;
}

/** A question to one user's memory. Every filter that is given must hold. */
export interface Recall {
  /** Whose memory. */
  user: string;
  /** The question, or any text to find related things for. */
  query: string;
  /** How many hits at most. Default: 10. */
  limit?: number | null;
  /** Only hits of these kinds. */
  kinds?: HitKind[];
  /**
   * When it is asked, which "last week" is counted from. Default: `as_of`, or else the
   * present.
   */
  now?: string | Date | null;
  /** Answers as of this moment, leaving out what was said later. */
  as_of?: string | Date | null;
  /**
   * Has a cross-encoder read the best candidates. It is slower, and knows only English.
   * Default: `false`.
   */
  deep?: boolean;
  /** Gives each hit its signals' shares of its score. Default: `false`. */
  explain?: boolean;
  /** Shows credentials as they are stored, in place of `secret`. Default: `false`. */
  reveal_secrets?: boolean;
  /** The most that the context may take of a prompt. Default: 1,500. */
  max_tokens?: number | null;
  /** Leaves out hits of lower relevance. Default: `0`. */
  min_relevance?: number;
  /** Only in this conversation. */
  conversation?: string | null;
  /** Only in one of these conversations. */
  conversations?: string[];
  /** Only this agent's. */
  agent?: string | null;
  /** Only one of these agents'. */
  agents?: string[];
  /** Only in this role. */
  role?: Role | null;
  /** Only in one of these roles. */
  roles?: Role[];
  /** Only what was said at this time or later. */
  since?: string | Date | null;
  /** Only what was said at this time or earlier. */
  until?: string | Date | null;
  /** Only what has each of these keys in its metadata, with an equal value. */
  metadata?: Record<string, unknown>;
  /** Messages to leave out, such as those that are in the prompt already. */
  exclude?: MessageId[];
}

/** The answer to a `Query`. */
export interface Recalled {
  /** Best first. They are the best there is, which may not be good: see `Hit::relevance`. */
  hits: Hit[];
  /** The relevant hits as a dated block for a prompt. Empty when none is relevant. */
  context: string;
  /** What the block holds. Store it with the reply, as `exposed_to`. */
  included: RecordId[];
  /** Why the answer may be poorer than it could be. */
  notices?: Notice[];
}

/**
 * Names one of a user's records. As input, a string is read as the `id` of a message or a
 * fact.
 */
export interface RecordId {
  /** Without it, this names any message or fact with the id. */
  kind?: RecordKind | null;
  /** Its id. */
  id: string;
  /** The conversation of a message or a step. */
  conversation?: string | null;
  /** The collection of a vector item. */
  collection?: string | null;
}

/** What a `RecordId` names. */
export type RecordKind =
  | "message"
  | "fact"
  | "insight"
  | "conversation"
  | "step"
  | "working_memory"
  | "workflow_state"
  | "vector"
  | "file";

/**
 * Which side of a conversation a message comes from. Parsing ignores case and takes other
 * products' names, such as `human` and `model`.
 */
export type Role = "user" | "assistant" | "system" | "tool";

export interface RunOperation {
  /** Whose memory. */
  user: string;
  /** The operation's name. */
  name: string;
  /** For its workers, such as `query`. */
  arguments?: Record<string, unknown>;
}

export interface SaveSteps {
  steps: Step[];
}

export interface SearchVectors {
  /** Default: `default`. */
  collection?: string | null;
  vector: number[];
  /** How many hits at most. Default: 10. */
  limit?: number | null;
  /** The lowest score to return. Default: `0`. */
  threshold?: number;
  /** Keys that an item's metadata must have, with equal values. It applies before the limit. */
  filter?: Record<string, unknown> | null;
}

export interface SetWorkflowState {
  /** The run's id, which is unique in the tenant. */
  id: string;
  /** The workflow's id. */
  workflow: string;
  /** Any word, such as `running` or `suspended`. */
  status: string;
  /** The user with whom it is exported and forgotten. Default: the key's, if it has one. */
  user?: string | null;
  /** The conversation with which it is forgotten. */
  conversation?: string | null;
  /** Default: the present. */
  created_at?: string | Date | null;
  /** Default: the present. */
  updated_at?: string | Date | null;
  /** Your own data that a query can filter on. */
  metadata?: Record<string, unknown> | null;
  /** The rest of your own data. */
  data?: Record<string, unknown>;
}

export interface SetWorkingMemory {
  /** For a user's. Give this or `conversation`. */
  user?: string | null;
  /** For that of a conversation that was created. */
  conversation?: string | null;
  content: string;
  /** Write only if it still has this text or, for null, does not exist. */
  expected?: string | null;
}

export interface Settled {
  /** What could not be done, and why. It stays queued. */
  notices: Notice[];
}

/**
 * One thing that an agent did, such as a tool call. Steps are neither recalled nor read for
 * facts.
 */
export interface Step {
  /** Whose memory it is in. */
  user: string;
  /** The conversation that it belongs to. */
  conversation: string;
  /** Its id within the conversation. */
  id: string;
  /** The run of the agent that it is part of. */
  operation?: string | null;
  /** Its position. Several steps may share one. Default: `0`. */
  index?: number;
  /** Your own data, which comes back unchanged. */
  data?: Record<string, unknown>;
}

/** A whole list. */
export interface StepList {
  items: Step[];
}

export type Texts = string | string[];

/** A user's messages with one conversation id, whether or not that has a record. */
export interface Transcript {
  /** The conversation's id. */
  conversation: string;
  /** The start of its first message. */
  opening: string;
  /** When that was said. */
  first_message_at: string;
  /** When its latest was said. */
  last_message_at: string;
}

/** Part of a long list. */
export interface TranscriptPage {
  /** This part. */
  items: Transcript[];
  /** The cursor for the next part, if there is one. */
  next: string | null;
}

/** The end of a conversation, cut to fit a prompt. */
export interface Turns {
  /** What came before the messages, if that was asked for and there is anything to tell. */
  summary?: string | null;
  /** Oldest first. */
  messages: Message[];
  /** Why the summary is not the LLM's, or a message is missing. */
  notices?: Notice[];
}

export interface UpdateConversation {
  /** The conversation's id. */
  id: string;
  /** A new owner. The messages stay with those who wrote them. */
  user?: string | null;
  resource?: string | null;
  title?: string | null;
  /** In place of the old, and so of its working memory. */
  metadata?: Record<string, unknown> | null;
  /** A new expiry, or null for none. */
  expires_at?: string | Date | null;
  /** Leave its facts when it expires or is deleted. */
  keep_facts?: boolean | null;
}

/** What is left out stays as it is. */
export interface UpdateWorkflowState {
  /** The run's id. */
  id: string;
  workflow?: string | null;
  status?: string | null;
  /** Null clears it. */
  user?: string | null;
  /** Null clears it. */
  conversation?: string | null;
  created_at?: string | Date | null;
  /** In place of the old. Null clears it. */
  metadata?: Record<string, unknown> | null;
  /** Keys of `data` to set. The others stay. */
  data?: Record<string, unknown>;
  /** Keys of `data` to remove. */
  remove?: string[];
}

export interface UpsertVectors {
  /** Default: `default`. */
  collection?: string | null;
  items: VectorItem[];
}

/** Someone who has a memory. */
export interface User {
  /** Their id. */
  id: string;
  /** How many messages they have. */
  messages: number;
  /** When the latest was said. */
  last_message_at: string | null;
}

/** Part of a long list. */
export interface UserPage {
  /** This part. */
  items: User[];
  /** The cursor for the next part, if there is one. */
  next: string | null;
}

export interface VectorHit {
  item: VectorItem;
  /** (cosine + 1) / 2, from 0 to 1. */
  score: number;
  /** 1 − cosine, from 0 to 2. */
  distance: number;
}

/** A whole list. */
export interface VectorHitList {
  items: VectorHit[];
}

export interface VectorItem {
  /** Unique in the collection. */
  id: string;
  /** The first vector fixes the collection's dimension. */
  vector: number[];
  /** What a search can filter on. Name the `user` here, and the item is forgotten with them. */
  metadata?: Record<string, unknown> | null;
  /** The text that the vector stands for. */
  content?: string | null;
}

export interface WatchFiles {
  /** Default: the user's own for a key that is bound to one, and otherwise `default`. */
  space?: string;
  /** Default: the root. It need not exist. */
  path?: string;
  /** An earlier event's `id`, to go on from. The `Last-Event-ID` header wins over it. */
  cursor?: string;
}

/** Where one run of an application's workflow stands. */
export interface WorkflowState {
  /** The run's id, which is unique in the tenant. */
  id: string;
  /** The workflow's id. */
  workflow: string;
  /** Any word, such as `running` or `suspended`. */
  status: string;
  /** The user with whom it is exported and forgotten. */
  user?: string | null;
  /** The conversation with which it is forgotten. */
  conversation?: string | null;
  /** When it began. */
  created_at: string;
  /** When it last changed. */
  updated_at: string;
  /** Your own data that a query can filter on. */
  metadata?: Record<string, unknown> | null;
  /** The rest of your own data, which comes back unchanged. */
  data: Record<string, unknown>;
}

/** Part of a long list. */
export interface WorkflowStatePage {
  /** This part. */
  items: WorkflowState[];
  /** The cursor for the next part, if there is one. */
  next: string | null;
}

export interface WorkingMemory {
  /** Null if there is none. */
  content: string | null;
}

export interface WriteFile {
  /** Default: the user's own for a key that is bound to one, and otherwise `default`. */
  space?: string | null;
  path: string;
  content: string;
  /** Write only if the file has this version or, for null, does not exist. */
  if_version?: number | null;
}

export interface Written {
  /** The file's new version. */
  version: number;
}
