"""Small programs whose comments mark each use of some symbols. tests/query/test_linking.py says how."""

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

SAMPLES["python"] = {
    "pyproject.toml": "[project]\nname = 'farm'\n",
    "farm/__init__.py": "from . import barn\nfrom .barn import *\nfrom .barn import feed as give  # «farm/barn.py:feed»\n",
    "farm/barn.py": """\
from typing import Optional, TypeVar
__all__ = ["feed", "Cow"]  # «farm/barn.py:feed»
T = TypeVar("T")
def feed(): ...
class Animal:
    def sleep(self): ...
class Cow(Animal):
    def __init__(self):
        self.calf = Calf()
    def milk(self):
        self.calf.drink()  # «Calf.drink»
        return self
    @property
    def young(self) -> "Calf": ...
    def sleep(self):
        super().sleep()  # «Animal.sleep» «Cow.sleep?»
    def feed(self):
        feed()  # «farm/barn.py:feed»
class Calf:
    def drink(self): ...
def visit(calf: Optional[Calf], herd: list[Cow], thing: T, animal: Animal):
    calf.drink()  # «Calf.drink»
    [cow.milk().young.drink() for cow in herd]  # «Calf.drink»
    thing.drink()  # «Calf.drink?»
    animal.sleep()  # «Animal.sleep» «Cow.sleep?»
    getattr(calf, "drink")  # «Calf.drink»
""",
    "farm/yard/gate.py": """\
import farm.barn
from farm import feed  # «farm/barn.py:feed»
from .. import barn as shed
import os
farm.barn.feed()  # «farm/barn.py:feed»
farm.give()  # «farm/barn.py:feed»
shed.feed()  # «farm/barn.py:feed»
def own(feed=feed):  # «farm/barn.py:feed»
    feed()
def local():
    feed()
    feed = 1
def changing(flag):
    pet = shed.Calf()
    if flag:
        pet = shed.Cow()  # «Cow.__init__»
    pet.drink()  # «Calf.drink?»
    os.path.drink()
""",
}

SAMPLES["go"] = {
    "go.mod": "module example.com/post\n",
    "go-mail/box.go": """\
package mail
type Sender interface { Send() }
type Box struct { Size int }
type Van struct { *Box }
func Open() (*Box, error) { return &Box{Size: 1}, nil } // «Box.Size»
""",
    "go-mail/send.go": """\
package mail
func (b *Box) Send() { Open() } // «Open»
type Pigeon struct{}
func (p Pigeon) Send() {}
""",
    "main.go": """\
package main
import (
	"example.com/post/go-mail"
	m "example.com/post/go-mail"
	"os"
)
func run(sender mail.Sender, vans []m.Van, file *os.File) {
	box, _ := mail.Open() // «Open»
	box.Send() // «Box.Send»
	for _, van := range vans { van.Send() } // «Box.Send»
	sender.Send() // «Box.Send?»
	mail.Pigeon{}.Send(); file.Send(); os.Open()
	Open := m.Open // «Open»
	_ = Open
}
""",
}

SAMPLES["jvm"] = {
    "a/Lamp.java": """\
package a;
public class Lamp {
  public static Lamp make() { return new Lamp(); } // «Lamp.Lamp»
  public Lamp() {}
  public void dim() { int dim = 0; dim(); } // «Lamp.dim»
}
""",
    "b/Room.java": """\
package b;
import static a.Lamp.make; // «make»
import a.*;
import java.util.List;
import org.lights.Repository;
interface Lamps extends Repository<Lamp> {}
class Room extends Lamp {
  List<Lamp> lamps; Lamps stored;
  void run() {
    make().dim(); // «make» «Lamp.dim»
    a.Lamp.make(); // «make»
    lamps.forEach(lamp -> lamp.dim()); // «Lamp.dim»
    for (var lamp : lamps) lamp.dim(); // «Lamp.dim»
    Runnable later = this::dim; // «Lamp.dim»
    stored.dim();
    stored.find().dim(); // «Lamp.dim?»
  }
}
""",
    "c/Hall.kt": """\
package c
import a.Lamp as Light
const val WATTS = 1
fun Light.flash() {}
class Hall(val light: Light) {
    companion object {
        fun open(): Hall = TODO()
    }
    fun run(other: Light?) {
        light.dim() // «Lamp.dim»
        other?.dim() // «Lamp.dim»
        val made = Light() // «Lamp.Lamp»
        made.flash() // «flash?»
        Hall.open().light.dim() // «open» «Lamp.dim»
        println("$WATTS watts") // «WATTS»
    }
}
""",
}

SAMPLES["rust"] = {
    "Cargo.toml": '[package]\nname = "boat"\nedition = "2021"\n',
    "src/lib.rs": """\
mod deck;
mod crew;
pub use deck::hoist as raise; // «hoist»
cfg_sail! {
    pub use deck::*;
}
""",
    "src/deck.rs": """\
pub const KNOTS: u8 = 1;
pub fn hoist() {}
pub struct Sail { pub area: u8 }
pub trait Trim { fn trim(&self); }
impl Sail {
    pub fn new() -> Self { Self { area: 1 } } // «Sail.area»
}
mod tests {
    use super::*;
    fn check() { hoist() } // «hoist»
}
""",
    "src/crew.rs": """\
use crate::deck::{self, Sail, Trim, KNOTS}; // «KNOTS»
impl Trim for Sail {
    fn trim(&self) { self.area; } // «Sail.area»
}
fn work(any: &dyn Trim, some: Option<Box<Sail>>) {
    let sail = Sail::new(); // «Sail.new»
    sail.trim(); // «Sail.trim» «Trim.trim»
    any.trim(); // «Sail.trim» «Trim.trim»
    if let Some(sail) = some { sail.trim() } // «Sail.trim» «Trim.trim»
    "text".trim(); // «Trim.trim?»
    let hoist = deck::hoist(); // «hoist»
    drop(hoist);
    assert!(sail.area > 0, "hoist {KNOTS}"); // «Sail.area» «KNOTS»
    super::raise(); // «hoist»
}
""",
    "tests/trip.rs": "fn trip() {\n    boat::raise(); // «hoist»\n    boat::Sail::new(); // «Sail.new»\n}\n",
}

SAMPLES["c++"] = {
    "oven.h": """\
#define HOT 200
namespace kitchen {
enum Mode { kGrill };
class KITCHEN_EXPORT Oven {
 public:
  void Heat(int degrees);
};
int Preheat();
}
""",
    "oven.cc": """\
#include "oven.h"
namespace kitchen {
void Oven::Heat(int degrees) { Preheat(); } // «Preheat»
int Preheat() { return HOT; } // «HOT»
}
""",
    "cook.cc": """\
#include "oven.h"
#define START() kitchen::Preheat() // «Preheat»
using kitchen::Oven;
struct Pan { void Heat(int); };
void Cook(Oven* oven, std::unique_ptr<Oven> own, Pan pan) {
  oven->Heat(kitchen::kGrill); // «Oven.Heat» «kGrill»
  own->Heat(HOT); // «Oven.Heat» «HOT»
  pan.Heat(1);
  using namespace kitchen;
  Preheat(); // «Preheat»
}
""",
    "a.c": "static int tick(void) { return 1; }\nint a(void) { return tick(); } // «a.c:tick»\n",
    "b.c": "static int tick(void) { return 2; }\nint b(void) { return tick(); }\n",
}

SAMPLES["c#"] = {
    "App.csproj": "<Project/>",
    "Pump.cs": """\
namespace Plant.Water;
public interface IPump { void Start(); }
public partial class Pump : IPump {
  public int Rate { get; set; }
  public void Start() { Prime(); } // «Prime»
}
public class LoggedAttribute {}
""",
    "Pump.More.cs": "namespace Plant.Water;\npublic partial class Pump { void Prime() {} }\n",
    "Station.cs": """\
using Plant.Water;
namespace Plant {
  [Logged] // «LoggedAttribute»
  class Station(IPump given) {
    List<Pump> pumps;
    async Task<Water.Pump> Find() => null;
    async void Run(Process process) {
      given.Start(); // «Pump.Start»
      var made = new Pump { Rate = 1 }; // «Rate»
      made?.Start(); // «Pump.Start»
      this.pumps.ForEach(pump => pump.Start()); // «Pump.Start»
      (await Find()).Start(); // «Pump.Start»
      process.Start();
    }
  }
}
""",
}

SAMPLES["ruby"] = {
    "lib/zoo/cage.rb": """\
module Zoo
  module Locking
    def lock; end
  end
  class Cage
    include Locking
    SIZE = 1
    def label=(text); end
    def close
      lock # «Zoo.Locking.lock»
    end
  end
end
""",
    "lib/zoo/keeper.rb": """\
module Zoo
  class Keeper
    def initialize
      @cage = Cage.new # «Cage»
    end
    def work(door)
      @cage.close # «Cage.close»
      @cage.label = 1 # «label»
      door.close # «Cage.close?»
      close = Zoo::Cage::SIZE # «Cage» «SIZE»
      close
    end
  end
end
""",
}

SAMPLES["starlark and proto"] = {
    "MODULE.bazel": 'module(name = "kit")\n',
    "tools/defs.bzl": "def bundle(name):\n    pass\n",
    "app/BUILD": 'load("@kit//tools:defs.bzl", pack = "bundle")  # «bundle»\npack(name = "a")  # «bundle»\n',
    "coin.proto": "package bank.v1;\nmessage Coin { message Face {} }\n",
    "vault.proto": """\
package bank.v1;
import "coin.proto";
message Vault {
  map<string, Coin> coins = 1 [(rule) = { in: ["Coin"] }]; // «Coin»
  oneof lock { .bank.v1.Coin.Face face = 2; } // «Coin» «Face»
}
""",
}

SAMPLES["php"] = {
    "src/Rate.php": """\
<?php
namespace Post\\Rates;
function base() {}
class Rate {
    const FLAT = 1;
    public function of(): static { return $this->of(self::FLAT); } // «Rate.of» «FLAT»
}
""",
    "src/Parcel.php": """\
<?php
namespace Post;
use Post\\Rates\\{Rate as Price}; // «Rate»
use function Post\\Rates\\base; // «base»
class Parcel {
    public function __construct(private Price $price) {} // «Rate»
    public function cost($any, \\DateTime $date) {
        $this->price->of()->of(base()); // «Rate.of» «base»
        $made = new Rates\\Rate(); // «Rate»
        $made?->of(Price::FLAT); // «Rate.of» «FLAT» «Rate»
        $any->of(); // «Rate.of?»
        $date->of();
    }
}
""",
}
