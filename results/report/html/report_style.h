#pragma once

#include <string_view>

namespace gpuvet {

/// The series' colours are Okabe and Ito's, and the heat map runs from orange to blue, which
/// colour-blind readers can tell apart.
inline constexpr std::string_view report_style = R"css(
:root { color-scheme: light dark; --text: #1b1f24; --dim: #59636e; --line: #d1d9e0;
  --page: #fff; --band: #f5f7f9; --good: #116329; --bad: #b3261e; --warn: #8a5a00;
  --blue: #0072b2; --level: #eceff2; --up1: #d3e6f5; --up2: #9cc7e8; --up3: #5aa2d6;
  --down1: #fde7cc; --down2: #f9c486; --down3: #ee9a3d; }
@media screen and (prefers-color-scheme: dark) {
  :root { --text: #e6edf3; --dim: #9aa4af; --line: #3d444d; --page: #0d1117; --band: #161c24;
    --good: #56d364; --bad: #ff8b82; --warn: #e3b341; --blue: #2f8fd8; --level: #222931;
    --up1: #17354d; --up2: #1b507c; --up3: #1f6cad; --down1: #452d11; --down2: #704410;
    --down3: #9e5a0c; } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--text); background: var(--page);
  max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word;
  -webkit-print-color-adjust: exact; print-color-adjust: exact; }
h1 { margin-bottom: 0; } h1 + p { margin-top: 0; } h3 { margin: 1.6rem 0 .3rem; }
h2 { margin-top: 2.6rem; padding-top: .6rem; border-top: 2px solid var(--line); }
h3 + p { margin-top: 0; } a { color: inherit; }
small, .dim { color: var(--dim); } th small { font-weight: 400; }
.good { color: var(--good); } .bad { color: var(--bad); } .warn { color: var(--warn); }
.banner { border-left: 5px solid; background: var(--band); padding: .7rem 1rem; font-weight: 600; }
.scroll { overflow-x: auto; margin-bottom: .8rem; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { text-align: left; vertical-align: top; padding: .3rem .7rem .3rem 0;
  border-bottom: 1px solid var(--line); }
.numbers th + th, .numbers td:not(:first-child) { text-align: right; }
.numbers td, .numbers th + th, th:has(.icon) { white-space: nowrap; }
.numbers .words.words.words { text-align: left; white-space: normal; }
.numbers.totals.totals :is(th, td) { text-align: left; white-space: normal; }
.numbers.totals.totals td:nth-child(2) { white-space: nowrap; }
.numbers.rows.rows tr > :nth-last-child(n + 4) { text-align: left; }
.bar { width: 26%; min-width: 4rem; vertical-align: middle; }
.bar div { height: .8rem; background: currentColor; }
.ranking { table-layout: fixed; min-width: 20rem; }
.numbers.ranking.ranking :is(th, td) { white-space: normal; vertical-align: middle; }
.numbers.ranking.ranking tr:first-child th { vertical-align: bottom; font-size: 13px; line-height: 1.25; }
.ranking th:first-child { width: 26%; } .ranking .bar { width: 22%; min-width: 0; }
.ranking .bar div { min-width: 1px; }
.ranking small { display: block; color: var(--dim); font-size: 12px; line-height: 1.25; }
.ranking .icon ~ small { padding-left: 1.55em; }
.caveat { border-left: 3px solid var(--warn); padding-left: .6rem; margin: .3rem 0; font-size: 14px; }
.footnotes { font-size: 13px; list-style: none; padding: 0; }
@media screen and (max-width: 44rem) { .ranking { font-size: 12px; }
  .numbers.ranking.ranking tr:first-child th, .ranking small { font-size: 10px; }
  .ranking :is(th, td) { padding-right: .3rem; } .ranking .bar { width: 11%; }
  .ranking th:first-child { width: 24%; } }
@media screen and (max-width: 28rem) { .ranking .bar { width: 0; padding: 0; }
  .ranking .bar div { display: none; } .ranking th:last-child { width: 3.3rem; }
  .numbers.ranking.ranking tr:first-child th { font-size: 9px; } }
.matrix, .heat, details table { font-size: 13px; } .out { font-weight: 700; }
.matrix, .heat { width: auto; } .matrix td, .heat td + td { width: 6rem; }
.heat th + th { vertical-align: bottom; white-space: normal; }
.heat th + th, .heat td + td { padding: .25rem .45rem; } nav a { margin-right: .8rem; }
.heat td { border-color: var(--page); }
pre { background: var(--band); padding: .6rem; white-space: pre-wrap; font-size: 13px; }
pre, td small { overflow-wrap: anywhere; } li pre { margin: .3rem 0 .9rem; }
summary { cursor: pointer; } .changes { color: var(--dim); font-size: 13px; margin: .3rem 0; }
figure { margin: 0 0 1.2rem; } figcaption { font-weight: 600; font-size: 14px; }
.panels { display: grid; grid-template-columns: repeat(auto-fill, minmax(14rem, 1fr));
  gap: 0 1rem; align-items: end; }
@media (min-width: 50rem) { .panels { grid-template-columns: repeat(3, 1fr); } }
@media (min-width: 44rem) { .halves { display: grid; grid-template-columns: 1fr 1fr; gap: 0 1rem; } }
h4 { margin: 1.4rem 0 .3rem; } h4 + p { margin-top: 0; }
.cards, .checks { font-size: 13px; } .checks { width: auto; } .checks td { padding-block: .15rem; }
.numbers.cards tr:first-child th { white-space: normal; vertical-align: bottom; }
.numbers.cards tr > :nth-child(2) { text-align: left; }
.numbers.checks tr > :not(:first-child) { text-align: center; }
.trace { stroke: currentColor; stroke-width: 1.4; stroke-linejoin: round; fill: none; }
.dashed .trace { stroke-dasharray: 5 3; }
.throttled { stroke: var(--bad); stroke-width: 9; stroke-linecap: round; stroke-linejoin: round;
  fill: none; opacity: .3; }
span.throttled { display: inline-block; width: 1.6em; height: .6em; margin-right: .45em;
  border-radius: .3em; background: var(--bad); }
.legend, .key { list-style: none; padding: 0; margin: .4rem 0; display: flex; flex-wrap: wrap;
  gap: .1rem 1.3rem; }
.key { gap: 2px; font-size: 12px; } .key li { padding: .1rem .6rem; }
.icon { width: .8em; margin-right: .45em; }
.plot { width: 100%; display: block; }
.plot text { fill: var(--dim); font-size: 12px; } .plot .shape { fill: var(--text); }
.plot .stamp { fill: var(--warn); opacity: .45; font-size: 28px; font-weight: 700;
  text-anchor: middle; }
.band { fill: var(--band); } .grid { stroke: var(--line); fill: none; }
.s0, .s1, .s2, .s3, .s4, .s5, .s6 { fill: currentColor; }
.s0 { color: var(--blue); } .s1 { color: #e69f00; } .s2 { color: #009e73; } .s3 { color: #cc79a7; }
.s4 { color: #56b4e9; } .s5 { color: #d55e00; } .s6 { color: var(--text); }
.range, .hairs, .dots, .roof, .change { stroke: currentColor; fill: none; }
.range, .roof { stroke-width: 2; } .roof, .change { color: var(--dim); }
.change { stroke-dasharray: 4 3; } .dots { stroke-width: 3; stroke-linecap: round; }
.large { stroke-width: 8; } .behind { color: var(--dim); opacity: .35; }
.level { background: var(--level); fill: var(--level); }
.up1 { background: var(--up1); fill: var(--up1); } .down1 { background: var(--down1); fill: var(--down1); }
.up2 { background: var(--up2); fill: var(--up2); } .down2 { background: var(--down2); fill: var(--down2); }
.up3 { background: var(--up3); fill: var(--up3); } .down3 { background: var(--down3); fill: var(--down3); }
@media print { body { margin: 0; font-size: 11px; } .scroll { overflow: visible; } nav { display: none; }
  .matrix, .heat, .cards, .checks, pre, .changes, .caveat, .footnotes, .ranking small, details table { font-size: 9px; }
  .panels { grid-template-columns: repeat(3, 1fr); }
  section, figure, tr, li { break-inside: avoid; } h2, h3, h2 + p, h3 + p { break-after: avoid; } }
)css";

}  // namespace gpuvet
