// One frame: play the updates that are due, place the head, report, draw.
import "./style.css";
import { Connection } from "./connection";
import { Flat } from "./input/flat";
import { Vr } from "./input/vr";
import { Page } from "./page";
import { Stage } from "./render/stage";
import { World } from "./scene/world";
import { Speaker } from "./sound";

const page = new Page();
const stage = page.trying(() => new Stage(page.canvas));
const flat = new Flat(page.canvas);
const vr = new Vr(stage.renderer.xr);
const speaker = new Speaker();
const canVr = await Vr.isSupported();
page.onEnterVr(() => vr.enter());
page.offerVr(canVr);
navigator.xr?.addEventListener("devicechange", async () => page.offerVr(await Vr.isSupported()));

let world = new World(speaker, vr);
const connection = new Connection(canVr, {
  update(update, isFirst, now) {
    if (isFirst) {
      world.dispose();
      world = new World(speaker, vr);
    }
    world.timeline.add(update, now);
  },
  end(reason) {
    stage.renderer.setAnimationLoop(null);
    speaker.play([], world.assets);
    vr.leave();
    page.end(reason);
  },
});

stage.renderer.setAnimationLoop((milliseconds, frame) => {
  const now = performance.now() / 1000;
  const senses = frame ? vr.sense(frame) : flat.sense();
  world.advance(now, senses);
  // A headset's poses are for the moment at which the frame will be shown.
  const time = (frame?.predictedDisplayTime ?? milliseconds) / 1000;
  connection.report(senses, time, world.status?.rate);
  speaker.listenFrom(world.viewpoint);

  const trouble = connection.trouble();
  const notice = page.show(trouble, world.status, senses.medium);
  stage.draw(world, senses, now, trouble !== "", notice);
});
