/** A ready plan with these steps. A text stands for a step with that id. */
export function planOf(steps, rest = {}) {
  const whole = steps
    .map((step) => (typeof step === "string" ? { id: step } : step))
    .map((step) => ({ title: `Do ${step.id}`, status: "pending", ...step }));
  return { title: "", task: "", notes: "", limits: {}, steps: whole, revision: 1, status: "ready", ...rest };
}
