// The script of a page that `save_html` writes.

import "../base.css";
import "./saved.css";
import { render } from "preact";
import { Root } from "../host/root";
import Explorer from "../views/explorer";
import { About } from "./about";
import { unpack } from "./contents";
import { Header } from "./header";
import { savedHost } from "./host";
import { Summary } from "./summary";

const system = matchMedia("(prefers-color-scheme: dark)");
system.onchange = () => document.body.classList.toggle("dark", system.matches);
document.body.classList.toggle("dark", system.matches);

const contents = await unpack(document.getElementById("contents")?.textContent ?? "");
render(
  <Root host={savedHost(contents)}>
    <Header contents={contents} />
    <Explorer />
    <Summary contents={contents} />
    <About contents={contents} />
  </Root>,
  document.getElementById("view") as HTMLElement,
);
