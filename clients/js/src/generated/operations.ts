// Made from docs/openapi.json by `npm run generate`. Do not edit.

import type { CallOptions } from "../client/options.js";
import type { Page, Pages } from "../client/pages.js";
import type { Route } from "../client/route.js";
import { ROUTES } from "./routes.js";
import type * as api from "./types.js";

/** A method for each route. Those that stream are left to the client. */
export abstract class Operations {
  protected abstract call<T>(route: Route, input: object, options?: CallOptions): Promise<T>;
  protected abstract pages<T extends Page>(
    route: Route,
    input: object,
    options?: CallOptions,
  ): Pages<T>;
  abstract exportMemory(...given: never[]): unknown;
  abstract importMemory(...given: never[]): unknown;
  abstract watchFiles(...given: never[]): unknown;

  /** Store messages, all or none of each user's. */
  addMessages(input: api.AddMessages, options?: CallOptions): Promise<api.Added> {
    return this.call(ROUTES.addMessages, input, options);
  }

  /** List a user's messages, oldest first. */
  listMessages(input: api.ListMessages, options?: CallOptions): Pages<api.MessagePage> {
    return this.pages(ROUTES.listMessages, input, options);
  }

  /** Store messages in a conversation that was created. */
  appendMessages(input: api.AppendMessages, options?: CallOptions): Promise<api.Added> {
    return this.call(ROUTES.appendMessages, input, options);
  }

  /** List the conversations in which a user has messages. */
  listTranscripts(input: api.ListTranscripts, options?: CallOptions): Pages<api.TranscriptPage> {
    return this.pages(ROUTES.listTranscripts, input, options);
  }

  /** Read a whole conversation or its end, oldest first. */
  getHistory(input: api.GetHistory, options?: CallOptions): Promise<api.MessageList> {
    return this.call(ROUTES.getHistory, input, options);
  }

  /** Read the end of a conversation, cut to fit a prompt. */
  getWindow(input: api.GetWindow, options?: CallOptions): Promise<api.Turns> {
    return this.call(ROUTES.getWindow, input, options);
  }

  /** Delete messages, and the facts that only they supported. */
  deleteMessages(input: api.DeleteMessages, options?: CallOptions): Promise<api.Deleted> {
    return this.call(ROUTES.deleteMessages, input, options);
  }

  /** Delete a user's messages and steps, and those messages' facts. */
  clearMessages(input: api.ClearMessages, options?: CallOptions): Promise<api.Deleted> {
    return this.call(ROUTES.clearMessages, input, options);
  }

  /** Find what bears on a query, with a block for a prompt. */
  recall(input: api.Recall, options?: CallOptions): Promise<api.Recalled> {
    return this.call(ROUTES.recall, input, options);
  }

  /** List a user's facts, in the order first said. */
  listFacts(input: api.ListFacts, options?: CallOptions): Pages<api.FactPage> {
    return this.pages(ROUTES.listFacts, input, options);
  }

  /** Store a fact, or merge it with one that says the same. */
  addFact(input: api.AddFact, options?: CallOptions): Promise<api.Fact> {
    return this.call(ROUTES.addFact, input, options);
  }

  /** Read one fact. */
  getFact(input: api.GetFact, options?: CallOptions): Promise<api.Fact> {
    return this.call(ROUTES.getFact, input, options);
  }

  /** Correct a fact, keeping its old wording as history. */
  editFact(input: api.EditFact, options?: CallOptions): Promise<api.Fact> {
    return this.call(ROUTES.editFact, input, options);
  }

  /** Undo a fact's supersession, expiry or edit. */
  restoreFact(input: api.OneFact, options?: CallOptions): Promise<api.Fact> {
    return this.call(ROUTES.restoreFact, input, options);
  }

  /** Read what is known about a user, in brief. */
  getProfile(input: api.GetProfile, options?: CallOptions): Promise<api.FactPage> {
    return this.call(ROUTES.getProfile, input, options);
  }

  /** Say what the caller's key allows. */
  getAccess(options?: CallOptions): Promise<api.Access> {
    return this.call(ROUTES.getAccess, {}, options);
  }

  /** List the users who have a memory. */
  listUsers(input: api.ListUsers = {}, options?: CallOptions): Pages<api.UserPage> {
    return this.pages(ROUTES.listUsers, input, options);
  }

  /** Erase a message, a conversation, a fact, a string, what is old or a user. */
  forget(input: api.Forget, options?: CallOptions): Promise<api.Forgotten> {
    return this.call(ROUTES.forget, input, options);
  }

  /** List up to a page of the messages whose work is pending, and of failed operations. */
  listUnfinished(input: api.ListUnfinished = {}, options?: CallOptions): Promise<api.OutcomeList> {
    return this.call(ROUTES.listUnfinished, input, options);
  }

  /** Do the queued work now, even what has failed lately. */
  settle(input: api.AnyUser = {}, options?: CallOptions): Promise<api.Settled> {
    return this.call(ROUTES.settle, input, options);
  }

  /** Read a user's messages for facts again. */
  reconsolidate(input: api.OneUser, options?: CallOptions): Promise<api.Settled> {
    return this.call(ROUTES.reconsolidate, input, options);
  }

  /** List the operations that workflows define. */
  listOperations(options?: CallOptions): Promise<api.OperationList> {
    return this.call(ROUTES.listOperations, {}, options);
  }

  /** Run one of them for a user. */
  runOperation(input: api.RunOperation, options?: CallOptions): Promise<api.Answer> {
    return this.call(ROUTES.runOperation, input, options);
  }

  /** Create a conversation, unless its id is taken. */
  createConversation(
    input: api.CreateConversation,
    options?: CallOptions,
  ): Promise<api.Conversation> {
    return this.call(ROUTES.createConversation, input, options);
  }

  /** List the conversations that were created. */
  listConversations(
    input: api.ListConversations = {},
    options?: CallOptions,
  ): Pages<api.ConversationPage> {
    return this.pages(ROUTES.listConversations, input, options);
  }

  /** Count them. */
  countConversations(
    input: api.CountConversations = {},
    options?: CallOptions,
  ): Promise<api.Count> {
    return this.call(ROUTES.countConversations, input, options);
  }

  /** Read a conversation's record. */
  getConversation(input: api.GetConversation, options?: CallOptions): Promise<api.Conversation> {
    return this.call(ROUTES.getConversation, input, options);
  }

  /** Set some of its fields, and refresh `updated_at`. */
  updateConversation(
    input: api.UpdateConversation,
    options?: CallOptions,
  ): Promise<api.Conversation> {
    return this.call(ROUTES.updateConversation, input, options);
  }

  /** Delete it with its messages and steps, and those messages' facts. */
  deleteConversation(input: api.DeleteConversation, options?: CallOptions): Promise<api.Nothing> {
    return this.call(ROUTES.deleteConversation, input, options);
  }

  /** Store an agent's steps, replacing those with their ids. */
  saveSteps(input: api.SaveSteps, options?: CallOptions): Promise<api.Nothing> {
    return this.call(ROUTES.saveSteps, input, options);
  }

  /** Read a conversation's steps, by index. */
  listSteps(input: api.ListSteps, options?: CallOptions): Promise<api.StepList> {
    return this.call(ROUTES.listSteps, input, options);
  }

  /** Read a user's or a conversation's working memory. */
  getWorkingMemory(
    input: api.GetWorkingMemory = {},
    options?: CallOptions,
  ): Promise<api.WorkingMemory> {
    return this.call(ROUTES.getWorkingMemory, input, options);
  }

  /** Replace it. */
  setWorkingMemory(input: api.SetWorkingMemory, options?: CallOptions): Promise<api.Nothing> {
    return this.call(ROUTES.setWorkingMemory, input, options);
  }

  /** Remove it, if there is one. */
  deleteWorkingMemory(
    input: api.DeleteWorkingMemory = {},
    options?: CallOptions,
  ): Promise<api.Nothing> {
    return this.call(ROUTES.deleteWorkingMemory, input, options);
  }

  /** Read the state of a workflow's run. */
  getWorkflowState(input: api.GetWorkflowState, options?: CallOptions): Promise<api.WorkflowState> {
    return this.call(ROUTES.getWorkflowState, input, options);
  }

  /** Create it or replace it whole. */
  setWorkflowState(input: api.SetWorkflowState, options?: CallOptions): Promise<api.WorkflowState> {
    return this.call(ROUTES.setWorkflowState, input, options);
  }

  /** Change it atomically, and refresh `updated_at`. */
  updateWorkflowState(
    input: api.UpdateWorkflowState,
    options?: CallOptions,
  ): Promise<api.WorkflowState> {
    return this.call(ROUTES.updateWorkflowState, input, options);
  }

  /** Delete it, if there is one. */
  deleteWorkflowState(input: api.DeleteWorkflowState, options?: CallOptions): Promise<api.Deleted> {
    return this.call(ROUTES.deleteWorkflowState, input, options);
  }

  /** List runs, the last created first. */
  queryWorkflowStates(
    input: api.QueryWorkflowStates = {},
    options?: CallOptions,
  ): Pages<api.WorkflowStatePage> {
    return this.pages(ROUTES.queryWorkflowStates, input, options);
  }

  /** Add items or replace those with their ids, all or none. */
  upsertVectors(input: api.UpsertVectors, options?: CallOptions): Promise<api.Nothing> {
    return this.call(ROUTES.upsertVectors, input, options);
  }

  /** Erase every item of a collection, and its dimension. */
  clearVectors(input: api.ClearVectors = {}, options?: CallOptions): Promise<api.Nothing> {
    return this.call(ROUTES.clearVectors, input, options);
  }

  /** Find the nearest items, exactly, by cosine. */
  searchVectors(input: api.SearchVectors, options?: CallOptions): Promise<api.VectorHitList> {
    return this.call(ROUTES.searchVectors, input, options);
  }

  /** Read one item. */
  getVector(input: api.GetVector, options?: CallOptions): Promise<api.VectorItem> {
    return this.call(ROUTES.getVector, input, options);
  }

  /** Count a collection's items. */
  countVectors(input: api.CountVectors = {}, options?: CallOptions): Promise<api.Count> {
    return this.call(ROUTES.countVectors, input, options);
  }

  /** Remove items by their ids. */
  deleteVectors(input: api.DeleteVectors, options?: CallOptions): Promise<api.Nothing> {
    return this.call(ROUTES.deleteVectors, input, options);
  }

  /** List the collections. */
  listVectorCollections(options?: CallOptions): Promise<api.Names> {
    return this.call(ROUTES.listVectorCollections, {}, options);
  }

  /** Embed texts with the server's model, as OpenAI's route does. */
  embed(input: api.Embed, options?: CallOptions): Promise<api.Embeddings> {
    return this.call(ROUTES.embed, input, options);
  }

  /** Read a file. */
  readFile(input: api.ReadFile, options?: CallOptions): Promise<api.File> {
    return this.call(ROUTES.readFile, input, options);
  }

  /** Create or replace a file. */
  writeFile(input: api.WriteFile, options?: CallOptions): Promise<api.Written> {
    return this.call(ROUTES.writeFile, input, options);
  }

  /** Remove a file, and everything beneath it. */
  deleteFile(input: api.DeleteFile, options?: CallOptions): Promise<api.Deleted> {
    return this.call(ROUTES.deleteFile, input, options);
  }

  /** Read some of its bytes. */
  readFileRange(input: api.ReadFileRange, options?: CallOptions): Promise<api.FileRange> {
    return this.call(ROUTES.readFileRange, input, options);
  }

  /** Say whether there is a file at a path or beneath it. */
  fileExists(input: api.FileExists, options?: CallOptions): Promise<api.Exists> {
    return this.call(ROUTES.fileExists, input, options);
  }

  /** Add to the end of a file, creating it if need be. */
  appendFile(input: api.AppendFile, options?: CallOptions): Promise<api.Appended> {
    return this.call(ROUTES.appendFile, input, options);
  }

  /** Move a file, and everything beneath it. */
  moveFile(input: api.MoveFile, options?: CallOptions): Promise<api.Moved> {
    return this.call(ROUTES.moveFile, input, options);
  }

  /** List the names in a folder. A folder's ends in a slash. */
  listFiles(input: api.ListFiles = {}, options?: CallOptions): Promise<api.Names> {
    return this.call(ROUTES.listFiles, input, options);
  }

  /** Give the version of each file at a path or beneath it. */
  listFileVersions(
    input: api.ListFileVersions = {},
    options?: CallOptions,
  ): Promise<api.FileVersions> {
    return this.call(ROUTES.listFileVersions, input, options);
  }

  /** List the spaces. */
  listSpaces(options?: CallOptions): Promise<api.Names> {
    return this.call(ROUTES.listSpaces, {}, options);
  }

  /** Erase a whole space, for good. */
  eraseSpace(input: api.EraseSpace, options?: CallOptions): Promise<api.Nothing> {
    return this.call(ROUTES.eraseSpace, input, options);
  }

  /** Say that the server is ready, and that its store answers. */
  getHealth(options?: CallOptions): Promise<api.GetHealthReply> {
    return this.call(ROUTES.getHealth, {}, options);
  }
}
