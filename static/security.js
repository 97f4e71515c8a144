// Makes a new alert hard to miss in a tab that nobody is looking at: a count in its title, and a sound if asked for.

const soundSetting = "surtido.security.sound";
const status = /** @type {HTMLElement} */ (document.getElementById("console-status"));
const sound = /** @type {HTMLInputElement} */ (document.getElementById("sound"));
const title = document.title;

/** @type {AudioContext | undefined} */
let audio;
let latest = Infinity;

function chime() {
  audio ??= new AudioContext();
  void audio.resume();
  for (const [index, frequency] of [880, 660, 880].entries()) {
    const tone = new OscillatorNode(audio, { frequency });
    const start = audio.currentTime + index * 0.18;
    tone.connect(new GainNode(audio, { gain: 0.2 })).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.14);
  }
}

function update() {
  const figures = status.querySelector("nav")?.dataset ?? {};
  const [at, unacknowledged] = [Number(figures.latest), Number(figures.unacknowledged)];
  document.title = unacknowledged > 0 ? `(${unacknowledged}) ${title}` : title;
  if (at > latest && sound.checked) chime();
  latest = at;
}

sound.checked = localStorage.getItem(soundSetting) === "true";
sound.addEventListener("change", () => {
  localStorage.setItem(soundSetting, String(sound.checked));
  if (sound.checked) chime();
});
new MutationObserver(update).observe(status, { subtree: true, childList: true, attributes: true });
update();
