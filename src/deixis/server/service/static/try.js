// The page on which to try the routes. It learns them, and their examples, from the OpenAPI document.
const $ = (id) => document.getElementById(id);
const form = document.forms[0];
const { paths } = await (await fetch("openapi.json")).json();

const operation = () => paths[`/${$("route").value}`].post;
const example = () => operation().requestBody.content["application/json"].example;
const hasPage = () => "text/html" in operation().responses[200].content;

function choose() {
  const { text } = example();
  $("summary").textContent = operation().summary;
  $("kind").textContent = text ? "Text" : "JSON";
  $("input").value = text ?? JSON.stringify(example(), null, 2);
  $("pictured").hidden = $("route").value !== "resolve";
  $("either").hidden = !hasPage();
}

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",").pop());
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

async function body() {
  if (!example().text) return $("input").value;
  const [picture] = $("pictured").hidden ? [] : $("picture").files;
  return JSON.stringify({ text: $("input").value, image: picture && (await base64(picture)) });
}

async function run() {
  const asPage = hasPage() && !$("json").checked;
  const headers = { accept: asPage ? "text/html" : "application/json", "content-type": "application/json" };
  const started = performance.now();
  const response = await fetch($("route").value, { method: "POST", headers, body: await body() });
  if (!response.ok) throw new Error((await response.json().catch(() => ({}))).detail ?? response.statusText);
  if (asPage) $("viewer").srcdoc = await response.text();
  else $("output").textContent = JSON.stringify(await response.json(), null, 2);
  $("viewer").hidden = !asPage;
  $("output").hidden = asPage;
  return `Done in ${Math.round(performance.now() - started)} ms.`;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = form.querySelector("button");
  if (button.disabled) return;
  button.disabled = true;
  $("status").textContent = "Working…";
  $("status").textContent = await run().catch((error) => `Failed: ${error.message}`);
  button.disabled = false;
});
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
$("route").addEventListener("change", choose);
for (const [path, { post }] of Object.entries(paths)) {
  if (post) $("route").add(new Option(`POST ${path}`, post.operationId));
}
choose();
