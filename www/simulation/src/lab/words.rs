//! Made-up sentences. No word is longer than one token, so a sentence can be cut after any of them.

const ADJECTIVES: &str = "amber ancient brisk calm careful clever coastal distant eager early gentle golden hidden \
    humble lively narrow northern patient quiet rapid rugged silver steady sunny tidy urban vivid weary wooden young";
const NOUNS: &str = "baker beacon bridge canal captain compass courier engine farmer ferry forest garden glacier \
    harbour island keeper lantern library market meadow orchard painter pilot railway river sailor station tower \
    valley village weaver workshop";
const VERBS: &str = "admires answers awaits carries circles crosses finds follows greets guards guides joins leaves \
    measures meets mirrors passes reaches recalls repairs shelters signals sketches supplies visits watches";
const LINKS: &str = "above after behind below beside beyond near past under with";

const CJK_SUBJECTS: &str =
    "清晨的渡船 山谷里的农夫 年轻的画家 港口的灯塔 北方的列车 安静的图书馆 森の旅人 海辺の学生";
const CJK_ACTIONS: &str = "慢慢地经过 每天都望着 终于找到了 一直守护着 仔细地记录 再次想起了";
const CJK_OBJECTS: &str =
    "远处的村庄 古老的石桥 金色的果园 冬天的河流 热闹的市场 雨后的花园 しずかな湖 서울의거리";

pub struct Words(fastrand::Rng);

impl Words {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// Drawn as a `u32`, since a `usize` would be drawn differently in Wasm and natively.
    pub fn number(&mut self, below: u32) -> u32 {
        self.0.u32(..below)
    }

    fn pick(&mut self, list: &'static str) -> &'static str {
        let place = self.number(list.split(' ').count() as u32);
        list.split(' ').nth(place as usize).unwrap_or_default()
    }

    pub fn noun(&mut self) -> &'static str {
        self.pick(NOUNS)
    }

    pub fn adjective(&mut self) -> &'static str {
        self.pick(ADJECTIVES)
    }

    pub fn verb(&mut self) -> &'static str {
        self.pick(VERBS)
    }

    pub fn thing(&mut self) -> String {
        format!("{} {}", self.adjective(), self.noun())
    }

    /// `mark` goes on both sides of its object, as `**` does.
    pub fn sentence(&mut self, mark: &str) -> String {
        let (subject, verb, object) = (self.thing(), self.verb(), self.thing());
        format!("The {subject} {verb} the {mark}{object}{mark} {} the {}.", self.pick(LINKS), self.noun())
    }

    pub fn cjk_sentence(&mut self) -> String {
        let mut clause = || [CJK_SUBJECTS, CJK_ACTIONS, CJK_OBJECTS].map(|list| self.pick(list)).concat();
        format!("{}，{}。", clause(), clause())
    }
}
