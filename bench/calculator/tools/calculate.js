export default function calculate({ operation, a, b }) {
  return { add: a + b, subtract: a - b, multiply: a * b, divide: a / b }[operation];
}
