import {
  MessageType,
  ShowMessageNotification,
  ShowMessageRequest,
  type Connection,
  type ShowMessageRequestParams,
} from 'vscode-languageserver/node';
import { withoutLinks } from '../../../common/plain-text';

export function show(connection: Connection, type: MessageType, text: string): void {
  void connection.sendNotification(ShowMessageNotification.type, { type, message: worded(text) });
}

/** Whether the user pressed the button. A client that has no buttons may refuse the request. */
export async function offer(connection: Connection, text: string, button: string): Promise<boolean> {
  const params: ShowMessageRequestParams = {
    type: MessageType.Info,
    message: worded(text),
    actions: [{ title: button }],
  };
  const choice = await connection.sendRequest(ShowMessageRequest.type, params).catch(() => {
    show(connection, MessageType.Info, text);
    return null;
  });
  return choice?.title === button;
}

function worded(text: string): string {
  return withoutLinks(`Landingpad: ${text}`);
}
