// The header, and whichever screen is below it.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Chat } from "tabloop";
import { ChatList } from "./chat-list/chat-list.tsx";
import { type Context, type Settings, WidgetContext } from "./context.ts";
import { Conversation } from "./conversation/conversation.tsx";
import { Frame, type FrameProps } from "./frame.tsx";
import { Header, type ScreenName } from "./header.tsx";
import { IconButton } from "./icon.tsx";
import { ErrorNotice } from "./notice.tsx";
import { searchTools } from "./search/search-tool.ts";
import { Setup } from "./setup/setup.tsx";
import { useDoubleClickGuard } from "./setup/use-double-click-guard.ts";
import type { SetupRequest } from "./startup.ts";
import { useScreenFocus } from "./use-screen-focus.ts";

interface PanelProps {
  settings: Settings;
  frame: FrameProps;
  /** Absent until the worker is needed. */
  chat: Chat | undefined;
  /** Given once, to show the set-up screen. */
  setupRequest: SetupRequest | undefined;
  startupError: unknown;
  /** The user has picked a saved chat, or with no id a new one. */
  onPick(id?: string): void;
}

type Screen = { name: ScreenName } & SetupRequest;

export function Panel({ settings, frame, chat, setupRequest, startupError, onPick }: PanelProps) {
  const { agent, models, saved, strings } = settings;
  const [screen, setScreen] = useState<Screen>({ name: "conversation" });
  const [status, setStatus] = useState<string>();
  const [announcement, announce] = useState("");
  const [failure, report] = useState<unknown>(undefined);
  /** Counts the changes of model or key, in any tab. */
  const [modelChanges, setModelChanges] = useState(0);
  /** Counts the times that the visitor has finished the set-up screen. */
  const [setupsDone, setSetupsDone] = useState(0);
  const context = useMemo((): Context => ({ ...settings, announce, report }), [settings]);
  const focusScreen = useScreenFocus(frame, saved, screen.name, !!chat);
  const doubleClickGuard = useDoubleClickGuard(screen.name);

  function show(next: Screen) {
    setScreen(next);
    report(undefined);
  }

  /** Unlike `show`, this never takes away a screen that the visitor may be filling in. */
  function offerSetup(problem?: unknown) {
    setScreen((now) => (now.name === "chats" ? now : { ...now, name: "settings", problem: problem ?? now.problem }));
  }

  function pick(id?: string) {
    onPick(id);
    show({ name: "conversation" });
    focusScreen();
  }

  function finishSetup() {
    show({ name: "conversation" });
    setSetupsDone((count) => count + 1);
  }

  function dismissFailure() {
    report(undefined);
    focusScreen();
  }

  useLayoutEffect(() => models.subscribe(() => setModelChanges((count) => count + 1)), [models]);
  useLayoutEffect(() => report(startupError), [startupError]);
  useLayoutEffect(() => setupRequest && show({ name: "settings", ...setupRequest }), [setupRequest]);
  useLayoutEffect(() => {
    // With the site's search, a visitor can ask before there is a model.
    if (!chat || searchTools.has(agent)) return;
    // If the worker cannot say whether there is a key, the conversation shows why.
    models.ready().then(
      (ready) => ready || offerSetup(),
      () => {},
    );
  }, [models, !!chat]);

  return (
    <WidgetContext.Provider value={context}>
      <Frame {...frame} status={status}>
        <div class="screen" {...doubleClickGuard}>
          <Header
            chatId={chat?.id}
            screen={screen.name}
            frame={frame}
            onShow={(name) => show({ name })}
            onNewChat={() => pick()}
          />
          {failure !== undefined && (
            <ErrorNotice error={failure}>
              <IconButton icon="close" label={strings.close} onClick={dismissFailure} />
            </ErrorNotice>
          )}
          {chat && (
            <Conversation
              chat={chat}
              hidden={screen.name !== "conversation"}
              connections={frame.connections}
              modelChanges={modelChanges}
              setupsDone={setupsDone}
              onStatus={setStatus}
              onNeedsSetup={offerSetup}
            />
          )}
          {screen.name === "chats" && <ChatList currentId={chat?.id} onOpen={pick} />}
          {screen.name === "settings" && (
            <Setup problem={screen.problem} signedIn={screen.signedIn} onDone={finishSetup} />
          )}
          <div class="unseen" aria-live="polite">
            {announcement}
          </div>
        </div>
      </Frame>
    </WidgetContext.Provider>
  );
}
