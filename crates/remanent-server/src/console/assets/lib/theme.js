// The colour theme follows the system unless the user has overridden it.

const STORED = "remanent-theme";
const root = document.documentElement;

const system = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

export function toggleTheme() {
  const next = (root.dataset.theme || system()) === "dark" ? "light" : "dark";
  if (next === system()) localStorage.removeItem(STORED);
  else localStorage.setItem(STORED, next);
  applyTheme();
}

function applyTheme() {
  root.dataset.theme = localStorage.getItem(STORED) ?? "";
}

applyTheme();
