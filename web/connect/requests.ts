import type { Connected, ConnectForm, ConnectState, ServerForm } from "../../src/present/connect.ts";
import { post } from "../client/api.ts";
import { request } from "../client/request.ts";

const PATH = "/api/model";

export async function loadConnectState(): Promise<ConnectState> {
  return (await request(PATH)).json();
}

export async function connectModel(form: ConnectForm, signal: AbortSignal): Promise<Connected> {
  return (await request(PATH, { ...post(form), method: "PUT", signal })).json();
}

export async function forgetModel(): Promise<void> {
  await request(PATH, { method: "DELETE" });
}

export async function namesOn(server: ServerForm): Promise<string[]> {
  return (await request(`${PATH}/names`, post(server))).json();
}
