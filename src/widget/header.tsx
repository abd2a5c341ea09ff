import { useWidget } from "./context.ts";
import { CloseButton, type FrameProps } from "./frame.tsx";
import { IconButton } from "./icon.tsx";

export type ScreenName = "conversation" | "chats" | "settings";

interface HeaderProps {
  screen: ScreenName;
  frame: FrameProps;
  onShow(screen: ScreenName): void;
  onNewChat(): void;
}

export function Header({ screen, frame, onShow, onNewChat }: HeaderProps) {
  const { agent, models, strings } = useWidget();
  const isMain = screen === "conversation";
  return (
    <div class="row" part="header">
      {isMain ? (
        <IconButton icon="list" label={strings.chats} onClick={() => onShow("chats")} />
      ) : (
        <IconButton icon="back" label={strings.back} onClick={() => onShow("conversation")} />
      )}
      <div class="grow">
        <h2>{strings[isMain ? "heading" : screen]}</h2>
        <small>{isMain && agent.model[0]?.id}</small>
      </div>
      {isMain && models.adjustable() && (
        <IconButton icon="settings" label={strings.settings} onClick={() => onShow("settings")} />
      )}
      {isMain && <IconButton icon="add" label={strings.newChat} onClick={onNewChat} />}
      <CloseButton {...frame} />
    </div>
  );
}
