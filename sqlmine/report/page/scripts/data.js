// The run's data, which the page holds as gzip in base64.

export function decompress(elementId) {
  const binary = atob(document.getElementById(elementId).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

export const data = await decompress("script-data").json();
export const terms = data.terms;
export const itemsByCode = new Map(data.items.map((item) => [item.item, item]));

const controlNames = new Map(Object.entries(data.control_names));
for (const row of [...data.rules, ...data.partners]) row.control = controlNames.get(row.control) ?? row.control;

const TEXT_MEASURES = ["lift", "adjusted_lift", "boost", "cpir", "p_adjusted", "q_value"];
for (const rule of data.rules) {
  rule.confidence = rule.count / rule.antecedent_count;
  for (const name of TEXT_MEASURES) {
    if (rule[name] !== null) rule[name] = rule[name] === "inf" ? Infinity : Number(rule[name]);
  }
}
