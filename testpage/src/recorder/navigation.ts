// Tells the host of each move in the tab's history, and of those that the page asked for, which need no step.

import { post } from "./host";

interface Navigation extends EventTarget {
  currentEntry: { key: string } | null;
  activation: { navigationType: string } | null;
}

interface NavigationEvent extends Event {
  navigationType: string | null;
  userInitiated?: boolean;
  sourceElement?: Element | null;
}

export function watchNavigation(): void {
  const { navigation } = window as unknown as { navigation: Navigation };
  const arrive = (how: string | null | undefined, referred: boolean): void => {
    if (how) post({ kind: "arrive", how, entry: navigation.currentEntry?.key ?? "", url: location.href, referred });
  };
  arrive(navigation.activation?.navigationType, document.referrer !== "");
  navigation.addEventListener("currententrychange", (event) => {
    arrive((event as NavigationEvent).navigationType, false);
  });
  navigation.addEventListener("navigate", (event) => {
    const { userInitiated, sourceElement } = event as NavigationEvent;
    if (!userInitiated || sourceElement) post({ kind: "leave" });
  });
}
