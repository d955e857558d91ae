// A narrow, dense screen with touch.

import assert from "node:assert/strict";
import { withBrowser } from "./visitor.js";

const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

withBrowser("webgl2", (visit) => {
  visit("one finger pans and two pinch", async (visitor) => {
    await visitor.open("pattern=gosper-gun&paused");
    await visitor.rest();
    await visitor.screenshot("phone");
    const input = await visitor.page.context().newCDPSession(visitor.page);
    const swipe = async (from, to) => {
      const fingers = (xs) => xs.map((x, id) => ({ x, y: 300, id }));
      await input.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(from) });
      await input.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(to) });
      await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      await visitor.rest();
      return visitor.view();
    };
    const first = await visitor.view();
    const panned = await swipe([300], [100]);
    assert.ok(Math.abs(panned.x - first.x - 200 / 2 ** first.zoom) <= 1);
    const pinched = await swipe([150, 250], [100, 300]);
    assert.ok(Math.abs(pinched.zoom - panned.zoom - 1) < 0.02);
  }, PHONE);
});
