"""Python, Ruby, Starlark, proto and PHP."""

SAMPLES = {}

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
