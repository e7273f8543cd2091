// Holds the package's types to their specification. tests/node/types.test.js supplies the modules.
import type * as added from 'specified/additions';
import type * as released from 'specified/contract';
import type * as addedToday from 'with-our-outputs/additions';
import type * as releasedToday from 'with-our-outputs/contract';
import type { Exported } from 'every-entry';
import type * as kit from 'streamgauge';
import type * as report from 'streamgauge/report';

/** Compiles only if a `Given` can be used as a `Wanted`. */
type Fits<Given extends Wanted, Wanted> = Given;
/** Lists of values may grow. */
type Open<T> = T extends string ? string : T extends object ? { [Key in keyof T]: Open<T[Key]> } : T;
/** Objects may gain fields. */
type Loose<T> = T extends object ? { [Key in keyof T]?: Loose<T[Key]> } : T;
type Built<Specified, Shipped> = Pick<Specified, keyof Specified & keyof Shipped>;

type RecordAdditions = Built<added.RecordAdditions, kit.GaugeRecord>;
type OptionAdditions = Required<Built<added.Options, kit.Options>>;

export type ReleasedNames = [
  Fits<Exported, typeof releasedToday>,
  Fits<kit.Gauge, releasedToday.Gauge>,
  Fits<kit.RequestFacts, released.RequestFacts>,
  // What an app could give is still taken.
  Fits<releasedToday.Options, kit.Options>,
  Fits<keyof released.Options, keyof kit.Options>,
  Fits<released.About, kit.About>,
  Fits<keyof released.About, keyof kit.About>,
  Fits<released.Delta, kit.Delta>,
  Fits<keyof released.Delta, keyof kit.Delta>,
  Fits<released.Tokenizer, kit.Tokenizer>,
  // What an app could read is still there, and no list has lost a value.
  Fits<kit.GaugeRecord, Open<released.GaugeRecord>>,
  Fits<released.GaugeRecord, Loose<kit.GaugeRecord>>,
  Fits<report.Group, released.Group>,
  Fits<report.Comparison, released.Comparison>,
];

export type AddedNames = [
  Fits<Exported, Built<typeof addedToday, Exported>>,
  Fits<OptionAdditions, kit.Options>,
  Fits<Required<kit.Options>, OptionAdditions>,
  Fits<kit.GaugeRecord, Open<RecordAdditions>>,
  Fits<RecordAdditions, Loose<kit.GaugeRecord>>,
  Fits<added.FindingKind, kit.Finding['kind']>,
];
