// The reviewer screen on a single offer, opened to decide, correct or settle it.
import { Card } from "./card.js";
import { Screen } from "./screen.js";
import { showEnd } from "./workbench.js";

const card = new Card(JSON.parse(document.getElementById("card").textContent));

const screen = new Screen({
  onAct() {
    showEnd("saving");
    screen.show(null);
  },
  onUndo: () => screen.show(card),
  onRefused: () => screen.show(card),
  onSaved() {
    if (screen.outbox.pending.length) return;
    showEnd("saved");
    document.getElementById("back").focus();
  },
});
screen.show(card);
