// The page's part in trusted input: it says where a control is and whether it is ready. All waiting is the
// host's, since a test may have replaced the page's timers.
import { elementOf, offer } from "./handles";
import { aim, enterFrame, locate, reveal } from "./input/aim";
import { checkedState, fileInput, filesAllowed, focus, setValue } from "./input/controls";
import { arm, disarm, dragBegan, pressed } from "./input/guard";
import { finishChoice, planChoice } from "./input/select";

/** Makes a method of a function on an element. It gives null if the element has left the document. */
function onElement<Params>(run: (element: Element, params: Params) => unknown) {
  return ({ handle, params }: { handle: number; params: Params }) => {
    const element = elementOf(handle);
    return element ? (run(element, params) ?? {}) : null;
  };
}

offer("input", {
  aim: onElement(aim),
  reveal: onElement(reveal),
  locate: onElement(locate),
  enterFrame: onElement(enterFrame),
  focus: onElement(focus),
  setValue: onElement(setValue),
  checkedState: onElement(checkedState),
  fileInput: onElement(fileInput),
  filesAllowed: onElement(filesAllowed),
  planChoice: onElement(planChoice),
  finishChoice,
  arm: (handle: number) => {
    arm(elementOf(handle));
  },
  pressed,
  dragBegan,
  disarm,
});
