// The reviewer screen on a single offer, opened to decide, correct or settle it.
import { request } from "../romulus/requests.js";
import { Card } from "./card.js";
import { setEnd, setFailure } from "./frame.js";
import { Screen } from "./screen.js";

let latest;

const screen = new Screen({ onAct: (answer) => follow(answer, conclude), onUndo: (_card, answer) => follow(answer, reopen) });

async function follow(answer, then) {
  latest = answer;
  setEnd("saving");
  screen.show(null);
  const receipt = await answer;
  if (latest === answer) (receipt ? then : reopen)(receipt);
}

function conclude({ result, note }) {
  document.getElementById("result").textContent = result;
  document.getElementById("note").textContent = note ?? "";
  setEnd("saved");
  document.getElementById("back").focus();
}

/** The card that the page came with may be out of date by now, which is why most refusals happen. */
async function reopen() {
  setEnd("loading");
  await request(location.href).then((card) => screen.show(new Card(card)), (error) => setFailure(error, reopen));
}

screen.show(new Card(JSON.parse(document.getElementById("card").textContent)));
