//! What a lead by the running score is worth. It says much in Kalah and next to nothing in
//! Othello, so the search measures it on its own simulations.

/// About how many of the last simulations count.
const SPAN: f32 = 2000.0;

/// A linear regression of the first player's share of the win on that player's lead. It forgets
/// old samples, as a point is worth more towards the end.
#[derive(Default)]
pub(super) struct LeadWorth {
    samples: f32,
    lead: f32,
    share: f32,
    variance: f32,
    covariance: f32,
}

impl LeadWorth {
    pub(super) fn add(&mut self, lead: f32, share: f32) {
        self.samples = (self.samples + 1.0).min(SPAN);
        let deviation = lead - self.lead;
        self.lead += deviation / self.samples;
        self.share += (share - self.share) / self.samples;
        self.variance += (deviation * (lead - self.lead) - self.variance) / self.samples;
        self.covariance += (deviation * (share - self.share) - self.covariance) / self.samples;
    }

    /// The share of the win that one point adds.
    pub(super) fn per_point(&self) -> f32 {
        (self.covariance / (self.variance + 1.0)).max(0.0)
    }
}
