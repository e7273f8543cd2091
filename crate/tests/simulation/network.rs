//! One TCP connection: packets, slow start, a limited link, jitter, and losses that stall what follows them.

use crate::buffer::Release;
use crate::dice::Dice;
use std::collections::VecDeque;

const PACKET_BYTES: usize = 1448;
const FIRST_WINDOW_BYTES: usize = 10 * PACKET_BYTES;
const MIN_RETRANSMISSION_TIMEOUT_MS: f64 = 200.0;

/// When the body has reached the browser, in order, up to each length.
pub fn carry(releases: &[Release], dice: &mut Dice) -> Vec<Release> {
    let round_trip = dice.scale(2.0, 200.0);
    let bytes_per_ms = dice.scale(2.0, 200.0) * 125.0;
    let jitter = dice.scale(0.02, 5.0);
    let loss = if dice.chance(0.25) { dice.scale(0.001, 0.02) } else { 0.0 };
    let packets = send(releases, round_trip, bytes_per_ms);

    let mut arrived: f64 = 0.0;
    let arrive = |(index, packet): (usize, &Release)| {
        // The request's way there is counted with the packet's way back.
        let mut at = packet.at + round_trip + dice.exponential(jitter);
        if dice.chance(loss) {
            // Three later packets reveal a loss; without them it takes a timeout.
            let revealed = packets.get(index + 3).map_or(f64::INFINITY, |later| later.at - packet.at);
            at += round_trip + revealed.min(MIN_RETRANSMISSION_TIMEOUT_MS);
            while dice.chance(0.1) {
                at += 2.0 * (round_trip + MIN_RETRANSMISSION_TIMEOUT_MS);
            }
        }
        arrived = arrived.max(at);
        Release { at: arrived, end: packet.end }
    };
    packets.iter().enumerate().map(arrive).collect()
}

fn send(releases: &[Release], round_trip: f64, bytes_per_ms: f64) -> Vec<Release> {
    let mut packets = Vec::new();
    let mut unacknowledged: VecDeque<Release> = VecDeque::new();
    let (mut now, mut sent, mut acknowledged) = (0.0_f64, 0, 0);
    while let Some(next) = releases.get(releases.partition_point(|release| release.end <= sent)) {
        now = now.max(next.at);
        // In slow start the window grows by what has been acknowledged.
        while let Some(&oldest) = unacknowledged.front()
            && (oldest.at <= now || sent + PACKET_BYTES > FIRST_WINDOW_BYTES + 2 * acknowledged)
        {
            (now, acknowledged) = (now.max(oldest.at), oldest.end);
            unacknowledged.pop_front();
        }
        let ready = releases[releases.partition_point(|release| release.at <= now) - 1].end;
        let bytes = (ready - sent).min(PACKET_BYTES);
        sent += bytes;
        now += bytes as f64 / bytes_per_ms;
        packets.push(Release { at: now, end: sent });
        unacknowledged.push_back(Release { at: now + round_trip, end: sent });
    }
    packets
}
