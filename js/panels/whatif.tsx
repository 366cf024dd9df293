import "./whatif.css";
import type { Panel } from "../explorer/panel";
import { Counterfactuals } from "./whatif/counterfactuals";
import { Scenarios } from "./whatif/scenarios";

function WhatIf() {
  return (
    <>
      <Counterfactuals />
      <Scenarios />
    </>
  );
}

export default { title: "What if", order: 10, View: WhatIf } satisfies Panel;
