import { exact, gain, type Solved } from "./solved";

/** The four axioms, each tried on the game as it stands. */
export function Axioms({ solved, players }: { solved: Solved; players: string[] }) {
  const { values, ends, twins, dummies, parts, player } = solved;
  const total = values.reduce((a, b) => a + b, 0);
  const [a, b] = twins[0] ?? [];
  const axioms = [
    [
      "Efficiency",
      "The values add up to what everyone earns beyond nobody.",
      `They sum to ${exact(total)}, the step from ${exact(ends[0])} to ${exact(ends[1])}.`,
    ],
    [
      "Symmetry",
      "Players who always add the same get the same.",
      twins.length
        ? `${players[a]} and ${players[b]} do, and get ${exact(values[a])} and ${exact(values[b])}.`
        : "No two do here. Can you make a pair?",
    ],
    [
      "Dummy",
      "A player who never adds anything gets nothing.",
      dummies.map((k) => `${players[k]} never does, and gets ${exact(values[k])}.`).join(" ") ||
        "Everyone matters here. Can you make a dummy?",
    ],
    [
      "Additivity",
      "Split a game in two, and the values of the parts add up.",
      `${players[player]}: ${gain(parts[0])} working alone and ${gain(parts[1])} from teamwork make ${gain(values[player])}.`,
    ],
  ];
  return (
    <ul class="wg-axioms" aria-label="Axioms">
      {axioms.map(([name, rule, here]) => (
        <li key={name}>
          <b>{name}</b>
          <p class="wg-quiet">{rule}</p>
          <p>{here}</p>
        </li>
      ))}
    </ul>
  );
}
