"""Go, the JVM, Rust, C++ and C#."""

SAMPLES = {}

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
