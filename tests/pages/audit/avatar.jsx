import { has } from './faults.js';

function pickHue() {
  let hue = 0;
  for (const until = performance.now() + 70; performance.now() < until;) hue = (hue + 1) % 360;
  return hue;
}

export const Avatar = () => {
  const hue = has('slow') ? pickHue() : 200;
  return <div className="avatar" style={{ background: `hsl(${hue} 60% 50%)` }} />;
};
