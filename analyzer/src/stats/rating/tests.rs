//! Ratings are held against the truth of simulated games, and against a fit that shares no code with theirs.

use rebattle_engine::random::{Purpose, Stream};

use super::*;

/// A game lists its sides by their indexes, in ascending order, each with its points.
type Game = Vec<(usize, i64)>;

fn name_of(side: usize) -> String {
    format!("side {side:03}")
}

fn ratings_of(games: &[Game]) -> Vec<Rating> {
    let mut duels = Duels::default();
    for game in games {
        let names = Vec::from_iter(game.iter().map(|&(side, _)| name_of(side)));
        duels.add(names.iter().zip(game).map(|(name, &(_, points))| SideScore {
            name,
            points: Thousandths(points),
        }));
    }
    duels.ratings().into_values().collect()
}

/// Returns ratings that are evenly spaced from 1350 to 1650.
fn true_ratings(sides: usize) -> Vec<f64> {
    Vec::from_iter((0..sides).map(|side| 1350.0 + 300.0 * side as f64 / (sides - 1) as f64))
}

/// Plays games between random sides. With Gumbel's noise, every two of them have the model's odds.
fn simulate(truth: &[f64], per_game: usize, count: usize, random: &mut Stream) -> Vec<Game> {
    let mut games = Vec::new();
    let mut sides = Vec::from_iter(0..truth.len());
    for _ in 0..count {
        random.shuffle(&mut sides);
        let mut game = Game::new();
        for &side in &sides[..per_game] {
            let noise = -libm::log(-libm::log(random.between(1e-12, 1.0)));
            game.push((side, (1e6 * (truth[side] / RATING_PER_STRENGTH + noise)) as i64));
        }
        game.sort_unstable();
        games.push(game);
    }
    games
}

/// Climbs the likelihood duel by duel, in many small steps.
fn plain_fit(games: &[Game], sides: usize) -> Vec<f64> {
    let mut odds = vec![1.0; sides];
    for _ in 0..5000 {
        let mut won = vec![0.5; sides];
        let mut expected = Vec::from_iter(odds.iter().map(|own: &f64| own / (own + 1.0)));
        for game in games {
            let weight = 1.0 / (game.len() - 1) as f64;
            for (&(side, points), &(other, other_points)) in game.iter().flat_map(|a| game.iter().map(move |b| (a, b)))
            {
                if side != other {
                    won[side] += weight * f64::from((points - other_points).signum() as i32 + 1) / 2.0;
                    expected[side] += weight * odds[side] / (odds[side] + odds[other]);
                }
            }
        }
        for side in 0..sides {
            odds[side] *= won[side] / expected[side];
        }
    }
    let ratings = Vec::from_iter(odds.iter().map(|&odds| 400.0 * libm::log10(odds)));
    let average = ratings.iter().sum::<f64>() / sides as f64;
    ratings.iter().map(|rating| 1500.0 + rating - average).collect()
}

#[test]
fn ten_to_one_is_400_points_whoever_is_met() {
    // The strong side never meets the weak one.
    let mut games = Vec::new();
    for weaker in [0, 1] {
        games.extend(vec![vec![(weaker, 0), (weaker + 1, 1)]; 10_000]);
        games.extend(vec![vec![(weaker, 1), (weaker + 1, 0)]; 1_000]);
    }
    let values = Vec::from_iter(ratings_of(&games).iter().map(|rating| rating.value.round()));
    assert_eq!(values, [1100.0, 1500.0, 1900.0]);
}

#[test]
fn equal_records_get_equal_ratings() {
    let mut games = vec![vec![(0, 1), (1, 1)]; 2];
    games.extend(
        [vec![(0, 1), (2, 2)], vec![(1, 1), (2, 2)]]
            .iter()
            .cycle()
            .take(4)
            .cloned(),
    );
    let ratings = ratings_of(&games);
    assert!((ratings[0].value - ratings[1].value).abs() < 1e-6, "{ratings:?}");
    assert!(ratings[2].value > ratings[0].value + 100.0, "{ratings:?}");
}

#[test]
fn an_even_match_has_the_binomial_interval() {
    let games = Vec::from_iter((0..10_000).map(|game| vec![(0, game % 2), (1, 1 - game % 2)]));
    // The log of the odds has a standard error of 2 / √games, and each side is half of that from the average.
    assert!((ratings_of(&games)[0].reach - 1.96 * RATING_PER_STRENGTH / 100.0).abs() < 0.01);
}

#[test]
fn ratings_agree_with_a_plain_fit() {
    let mut random = Stream::new(1, Purpose::Search);
    for per_game in [2, 4] {
        let mut games = simulate(&true_ratings(6), per_game, 60, &mut random);
        // Coarse points make draws.
        games.iter_mut().flatten().for_each(|(_, points)| *points /= 1_000_000);
        for (rating, plain) in ratings_of(&games).iter().zip(plain_fit(&games, 6)) {
            assert!((rating.value - plain).abs() < 0.01, "{rating:?} and {plain}");
        }
    }
}

#[test]
fn intervals_cover_the_truth_about_95_times_in_100() {
    let mut random = Stream::new(1, Purpose::Search);
    // These are the sides, how many play in a game, the games, and the trials.
    for [sides, per_game, games, trials] in [
        [2, 2, 40, 1000],
        [6, 2, 150, 400],
        [4, 4, 100, 500],
        [12, 8, 200, 200],
        [320, 4, 6000, 6],
    ] {
        let truth = true_ratings(sides);
        let mut covered = 0;
        for _ in 0..trials {
            let ratings = ratings_of(&simulate(&truth, per_game, games, &mut random));
            let covers = |(rating, truth): &(&Rating, &f64)| (rating.value - **truth).abs() <= rating.reach;
            covered += ratings.iter().zip(&truth).filter(covers).count();
        }
        let share = covered as f64 / (sides * trials) as f64;
        println!("{sides} sides, {per_game} in each of {games} games: {share:.3}");
        assert!((0.93..=0.975).contains(&share), "{sides} sides: {share}");
    }
}
