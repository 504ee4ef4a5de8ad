import {
  MessageType,
  ShowMessageNotification,
  ShowMessageRequest,
  type Connection,
  type ShowMessageRequestParams,
} from 'vscode-languageserver/node';
import { withoutLinks } from '../../../common/plain-text';

export function show(connection: Connection, type: MessageType, text: string): void {
  void connection.sendNotification(ShowMessageNotification.type, { type, message: toMessage(text) });
}

/** The button that the user pressed, if any. A client that has no buttons may refuse the request. */
export async function offer(connection: Connection, text: string, ...buttons: string[]): Promise<string | undefined> {
  const params: ShowMessageRequestParams = {
    type: MessageType.Info,
    message: toMessage(text),
    actions: buttons.map((title) => ({ title })),
  };
  const choice = await connection.sendRequest(ShowMessageRequest.type, params).catch(() => {
    show(connection, MessageType.Info, text);
    return null;
  });
  return choice?.title;
}

function toMessage(text: string): string {
  return withoutLinks(`Landingpad: ${text}`);
}
