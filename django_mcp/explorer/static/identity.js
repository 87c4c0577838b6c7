// Whom calls are made as. A pasted header lives in its field and nowhere else.

const choice = document.getElementById("identity");
const field = document.getElementById("authorization");

choice.addEventListener("change", () => {
  field.hidden = usesLogin();
  field.value = "";
});

export function usesLogin() {
  return choice.value === "login";
}

export function askForHeader() {
  choice.value = "header";
  field.hidden = false;
}

/** Return what fetch() needs. With a header no cookie is sent, so the login cannot stand in. */
export function credentials(csrf) {
  if (usesLogin()) return { credentials: "same-origin", headers: csrf };
  const value = field.value.trim().replace(/^authorization:\s*/i, "");
  if (/[^ -~]/.test(value)) throw new Error("The Authorization header must be plain ASCII.");
  return { credentials: "omit", headers: value ? { Authorization: value } : {} };
}
