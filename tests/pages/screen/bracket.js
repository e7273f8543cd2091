/** A change cannot be on screen before it is made, and is by the end of the second frame after. */
export async function bracket() {
  const from = performance.now();
  const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));
  // Nothing orders frames and timers with posted tasks, so each frame's end waits for those too.
  const urgentTasks = () => window.scheduler?.postTask(() => {}, { priority: 'user-blocking' });
  await frame();
  await urgentTasks();
  await frame();
  await new Promise((resolve) => setTimeout(resolve));
  await urgentTasks();
  return { from, to: performance.now() };
}
