// The steps of set-up, apart from the screen: check a key, list the models, and make a model of one.

import type { Agent, AgentError, Endpoint, HostedModel, ModelInfo } from "tabloop";
import { isKeyError } from "./error-kind.ts";

/** Whether this is an address of an unknown server, to which `/v1` could be added. */
export function lacksVersion({ provider, baseUrl = "" }: Endpoint): boolean {
  return provider === "openai-compatible" && !/\/v\d|\?/.test(baseUrl);
}

/** Checks the key, or else the kept one. Resolves to the endpoint, with `/v1` added if the server answers there. */
export async function checkEndpoint(
  agent: Agent,
  given: Endpoint,
  key?: string,
  workspace?: string,
): Promise<Endpoint> {
  const secrets = workspace && { headers: { "anthropic-workspace-id": workspace } };
  const check = (endpoint: Endpoint) => agent.keys.check({ ...endpoint, ...secrets }, key).then(() => endpoint);
  if (!lacksVersion(given)) return (await check(given).catch(ignoreMissingList)) ?? given;

  // With /v1 first, since some servers list their models at the bare address too, but do not chat there.
  try {
    return await check({ ...given, baseUrl: given.baseUrl?.replace(/\/*$/, "/v1") });
  } catch (error) {
    return check(given).catch((fallbackError) => {
      if (isKeyError(error) || (error as AgentError).code === "no_credit") throw error;
      return ignoreMissingList(fallbackError) ?? given;
    });
  }
}

/** The chat models of an endpoint. A server that has no list gives none, and may still chat. */
export async function offeredModels(agent: Agent, endpoint: Endpoint): Promise<ModelInfo[]> {
  return (await agent.models(endpoint).catch(ignoreMissingList)) ?? [];
}

function ignoreMissingList(error: AgentError): undefined {
  if (error.status !== 404 && error.status !== 405) throw error;
}

/** The model to give the agent for an entry of a list. */
export function toModel(endpoint: Endpoint, listed: ModelInfo): HostedModel {
  const { id, contextWindow, maxOutputTokens, price, takesTools } = listed;
  // Groq counts a request's output limit against the tokens of a minute, and a free account has only a few thousand.
  const sendsLimit = !/groq/.test(endpoint.provider + endpoint.baseUrl);
  return {
    ...endpoint,
    id,
    price,
    contextWindow: wholeNumber(contextWindow),
    maxOutputTokens: sendsLimit ? wholeNumber(maxOutputTokens) : undefined,
    // Such a model refuses any request that declares tools.
    body: takesTools === false ? { tools: null } : undefined,
  };
}

/** Lists give 0, null or text for a size, and the agent takes none of these. */
function wholeNumber(size: unknown): number | undefined {
  return Number(size) >= 1 ? Math.floor(Number(size)) : undefined;
}
