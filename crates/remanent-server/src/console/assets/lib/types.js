// The parts of the API's responses that the console uses. /openapi.json has the full schemas.

/**
 * @typedef {{ tenant: string, user: string | null, read_only: boolean, version: string }} Access
 * @typedef {{ id: string, messages: number, last_message_at: string | null }} User
 * @typedef {{ conversation: string, id: string }} MessageId
 * @typedef {{ text: string, from: string, to: string }} DateRange
 * @typedef {{ code: string, message: string }} Notice
 * @typedef {{ id: string, title: string }} Conversation
 * @typedef {MessageId & { user: string, error?: string }} Outcome
 * @typedef {{ hits: Hit[], context: string, notices?: Notice[] }} Recalled
 */

/**
 * @typedef {object} Transcript
 * @property {string} conversation
 * @property {string} opening
 * @property {string} first_message_at
 * @property {string} last_message_at
 */

/**
 * @typedef {object} Message
 * @property {string} user
 * @property {string} conversation
 * @property {string} id
 * @property {string} role
 * @property {string} [name]
 * @property {string} time
 * @property {string} text
 * @property {unknown[]} [parts]
 * @property {string} [agent]
 * @property {Record<string, unknown>} metadata
 * @property {DateRange[]} dates
 */

/**
 * @typedef {object} Fact
 * @property {string} id
 * @property {string} user
 * @property {string} subject
 * @property {string} text
 * @property {"observation" | "manual" | "insight"} kind
 * @property {string} [attribute]
 * @property {"current" | "superseded"} status
 * @property {string} valid_from
 * @property {string | null} valid_to
 * @property {string | null} superseded_by
 * @property {string} [superseded_at]
 * @property {"changed" | "contained" | "edited" | "replaced" | "expired"} [cause]
 * @property {string} [expires_at]
 * @property {string | null} agent
 * @property {DateRange[]} dates
 * @property {MessageId[]} sources
 */

/**
 * @typedef {object} Hit
 * @property {"message" | "fact" | "insight"} kind
 * @property {string} id
 * @property {string} [conversation]
 * @property {string} [role]
 * @property {string} [name]
 * @property {string} time
 * @property {string} text
 * @property {string} [excerpt]
 * @property {string} [agent]
 * @property {DateRange[]} dates
 * @property {MessageId[]} [sources]
 * @property {boolean} [superseded]
 * @property {number} score
 * @property {number} relevance
 * @property {Record<string, number>} [explain]
 */

/**
 * @template T
 * @typedef {{ items: T[], next: string | null }} Page
 */

/**
 * The item type of each paginated route.
 * @typedef {object} Listed
 * @property {User} users
 * @property {Transcript} transcripts
 * @property {Conversation} conversations
 * @property {Message} messages
 * @property {Fact} facts
 */

/**
 * The reply to each GET.
 * @typedef {{ [P in keyof Listed]: Page<Listed[P]> } & {
 *   access: Access,
 *   profile: Page<Fact>,
 *   work: { items: Outcome[] },
 *   spaces: { items: string[] },
 *   files: { items: string[] },
 *   "files/versions": { versions: Record<string, number> },
 *   "file/range": { base64: string, size: number, version: number },
 * }} Replies
 */

/**
 * @typedef {object} Route
 * @property {string} view
 * @property {string} user Empty if the address names none.
 * @property {Record<string, string | undefined>} params
 * @property {AbortSignal} signal Aborted once another view is wanted.
 */

/**
 * @typedef {Node | string | false | null | undefined} Child
 * @typedef {Record<string, string | number | null | undefined>} Query
 * @typedef {(route: Route) => Promise<Child[]>} View
 */

export {};
