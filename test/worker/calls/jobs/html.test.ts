import { expect, test } from "vitest";
import { htmlToText } from "../../../../src/worker/calls/jobs/html.ts";

const read = (html) => htmlToText(html, "https://shop.example/help/");

test.each([
  [
    "<!doctype html><title>Shop</title><H2>Tea\n  time</H2><p>Hot <b>te</b>a<br>Cold",
    "Shop\n## Tea time\nHot tea\nCold",
  ],
  ["<ul><li><p>One</p><li>Two</ul>End", "- One\n- Two\nEnd"],
  ["<table><tr><th>A<th>B<tr><td>1</td> <td>2</td></table>", "A | B\n1 | 2"],
  ["<table><tr><td><td>B<tr><td>1<td><td>3</table>", "| B\n1 | | 3"],
  ["<pre>a\n  b</pre>", "a\n  b"],
  [
    'See <a title="a > b" href=faq?a=1&amp;b=2> the FAQ </a>now',
    "See [the FAQ](https://shop.example/help/faq?a=1&b=2) now",
  ],
  ['<base href="/v2/"><a data-href="no" href=\'x\'><img alt="Logo"></a>', "[Logo](https://shop.example/v2/x)"],
  ['<a href="javascript:go()">Go</a> <a href="#top">Top</a><a href="/empty"></a>', "Go Top"],
  ['a<script>if (1<2) x = "<p>"</SCRIPT><style>p{}</style><!-- <p>no --><svg/>b', "ab"],
  ["1 < 2 &amp;lt; &#x1F375;&#33590; &#99999999; &constructor; &mdash;", "1 < 2 &lt; 🍵茶 &#99999999; &constructor; —"],
  ["€7<sup>50</sup> <del>€12</del><ins>€9</ins>", "€7^(50) ~~€12~~€9"],
  ["<div><span>Qty</span><span>2</span></div><code><span>a</span><span>.b</span></code>", "Qty 2\na.b"],
  ["a <<<b>b</b>", "a <<b"],
  ["Kept<script>never closed", "Kept"],
])("%j reads as %j", (html, text) => {
  expect(read(html)).toBe(text);
});

test.each(["<!--", "<a ", '<a href="', "<script>", "<a x=  ", "</", "<td>", "<p> "])(
  "a page of nothing but %j is read to its end",
  (piece) => {
    expect(read(`Start${piece.repeat(200_000)}`)).toMatch(/^Start/);
  },
);
