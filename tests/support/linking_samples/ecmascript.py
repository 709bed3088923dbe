"""JavaScript, TypeScript and components."""

SAMPLES = {}

SAMPLES["es modules"] = {
    "fee.ts": "export default function fee() {}\nexport const waive = () => 0\nfunction hidden() {}\n",
    "other.ts": "export function hidden() {}\nfunction waive() {}\nwaive()\n",
    "barrel.ts": """\
export { default as charge } from './fee' // «fee»
export * from './fee'
export * from './other'
export * as fees from './fee'
export type * from './types'
""",
    "types.ts": "export interface Rate<in out T> { percent: number }\n",
    "again.ts": "export { default } from './fee' // «fee»\n",
    "user.tsx": """\
import anything from './again' // «fee»
import { charge as bill, hidden, fees } from './barrel' // «fee» «other.ts:hidden»
import * as all from './barrel'
import type { Rate } from './barrel' // «Rate»
anything() // «fee»
const a = { bill } // «fee»
fees.waive() // «fee.ts:waive»
all['waive']() // «fee.ts:waive»
function shadow(bill: number, { hidden }: any) { return bill + hidden }
{ const anything = 1; anything }
const rate: Rate<1> = { // «Rate»
  percent: 1, // «Rate.percent?»
}
rate.percent // «Rate.percent»
type Percent = Rate<1>['percent'] // «Rate» «Rate.percent»
async function later() {
  const { waive } = await import('./fee') // «fee.ts:waive»
  waive() // «fee.ts:waive»
  import('./fee').then((module) => module.default()) // «fee»
}
""",
    "lost.ts": "import { waive } from './gone' // «fee.ts:waive?»\nimport { hidden } from 'library'\nhidden()\n",
}

SAMPLES["commonjs"] = {
    "till.js": """\
function Till() {}
Till.prototype.open = function () { this.count() } // «Till» «Till.count»
Till.prototype.count = function () {} // «Till»
module.exports = Till // «Till»
""",
    "sums.js": """\
function add() {}
exports.half = function () {}
exports.half() // «half»
module.exports.plus = add // «add»
""",
    "main.js": """\
const Register = require('./till') // «Till»
const { plus, half: split } = require('./sums') // «add» «half»
const sums = require('./sums')
new Register().count() // «Till» «Till.count»
plus() // «add»
split() // «half»
sums.plus() // «add»
""",
}

SAMPLES["typescript members"] = {
    "shelf.ts": """\
export interface Holder { take(): Book }
export class Book { open() {} }
export class Shelf implements Holder {
  books: Book[] = []
  constructor(private spare: Book) {}
  take(): Book { return this.spare }
  sort(): this { this.spare.open(); return this } // «Book.open»
  async fetch(): Promise<Book | null> { return null }
  each(visit: (book: Book) => void) {}
  get first() { return new Book() }
}
export class Top extends Shelf { dust() {} }
export class Bin implements Holder { take() { return new Book() } }
export class Door { open() {} }
""",
    "use.ts": """\
import { Book, Shelf, Holder, Top, Bin, Door } from './shelf'
import { Socket } from 'net'
async function run<T extends Book>(shelf: Shelf, holder: Holder, bin: Bin, socket: Socket, bound: T, what, map: Map<string, Book>) {
  shelf.take().open() // «Shelf.take» «Book.open» «Holder.take»
  holder.take() // «Shelf.take» «Holder.take»
  bin.take() // «Holder.take»
  shelf.books.filter(Boolean).map((book) => book.open()) // «Book.open»
  for (const book of shelf.books) book.open() // «Book.open»
  ;(await shelf.fetch())!.open() // «Book.open»
  shelf.each((book) => book.open()) // «Book.open»
  shelf.first.open() // «Book.open»
  map.get('a').open() // «Book.open»
  bound.open() // «Book.open»
  ;(what as Book).open() // «Book.open»
  await using held = shelf.first
  held.open() // «Book.open»
  what.open() // «Book.open?»
  socket.open(); new Door().open(); 'text'.open()
  new Top(bound).sort().dust() // «Top.dust» «Shelf.constructor»
  if (shelf instanceof Top) shelf.dust() // «Top.dust?»
}
""",
}

SAMPLES["components"] = {
    "money.ts": "export function price() {}\n",
    "Tag.vue": "<script>\nexport default function Tag() {}\n</script>\n",
    "Page.vue": """\
<script setup lang="ts">
import { price } from './money' // «price»
import PriceTag from './Tag.vue' // «Tag»
</script>
<template>
  <p title="price">price</p>
  <price-tag /> <!-- «Tag» -->
  <p :title="price(1)" /> <!-- «price» -->
  {{ price(2) }} <!-- «price» -->
</template>
""",
    "Page.svelte": "<script>\nimport { price } from './money' // «price»\n</script>\n<p>{price()}</p> <!-- «price» -->\n",
    "Page.astro": "---\nimport { price } from './money' // «price»\n---\n<p>price</p>\n<p>{price()}</p> <!-- «price» -->\n",
}
