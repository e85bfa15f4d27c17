//! What a lead in points or pieces is worth. It says much in Kalah and next to nothing in
//! Othello, so the search measures it on its own simulations.

/// About how many of the last simulations count.
const SPAN: f32 = 2000.0;
/// A lead foretells the end if, over this many samples, it explains this much of the variance.
const LEAST_SAMPLES: f32 = 20.0;
const TELLING: f32 = 0.15;
/// Where one player nearly always wins there is little variance, and a lead must explain more.
const LEAST_VARIANCE: f32 = 0.05;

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

    /// The share that goes with this lead, if leads foretell the end.
    pub(super) fn share(&self, lead: f32) -> Option<f32> {
        let explained = self.covariance * self.covariance / (self.variance + 0.1);
        let variance = (self.share * (1.0 - self.share)).max(LEAST_VARIANCE);
        let share = || self.share + self.covariance / self.variance * (lead - self.lead);
        (self.samples >= LEAST_SAMPLES && explained > TELLING * variance)
            .then(|| share().clamp(0.0, 1.0))
    }

    /// The share of the win that one point adds.
    pub(super) fn per_point(&self) -> f32 {
        (self.covariance / (self.variance + 1.0)).max(0.0)
    }
}
