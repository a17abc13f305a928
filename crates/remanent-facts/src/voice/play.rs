//! Follows a role-play, or a piece written as someone else, from turn to turn.

use super::mentions;
use crate::Turn;

/// After this many turns a role-play is taken to be over, so no reader need look further back.
pub const LONGEST_PLAY: usize = 200;
/// The words that start or end a role-play come early in their message.
const OPENING_BYTES: usize = 600;

/// Enough to start a role-play where there is no trained reader.
const OPENERS: &str = "let's role-play, let's roleplay, let's role play, lets roleplay, let's rp, \
    let's pretend, lets pretend, pretend i'm, pretend i am, i'll play, i will play the, \
    jeu de rôle, juego de rol, gioco di ruolo, rollenspiel, rollenspel, ролевую игру, \
    角色扮演, 我扮演, 我来扮演, 你扮演, 你来扮演, 我来演, 假装我是";
/// With one of these, the trained reader may start one.
const POSSIBLE_OPENERS: &str = "play, playing, roleplay, rp, pretend, pretending, act, imagine, be, \
    as, you are, you're, youre, ur, character, story, scene, scenario, game, adventure, voice, \
    behalf, persona, rehearse, practice, practise, mock, simulate, from my, for my, ghostwrite, \
    like, campaign, dm, interview, improv, pov, perspective";
const CLOSERS: &str = "out of character, ooc, let's stop, lets stop, stop playing, stop pretending, stop the role, \
    end the role, end of role, end of the role, end scene, enough role, in real life, irl, \
    back to reality, for real, fin du jeu, fin del juego, 不玩了, 不演了, 结束扮演, 扮演结束, 退出角色, \
    退出扮演, 游戏结束, 说正经的, 说真的, 现实中";

/// What a message does to a role-play.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Cue {
    #[default]
    None,
    Opens,
    Ends,
}

/// Who is in a role, and for how many more turns.
#[derive(Default)]
pub(crate) struct Play<'a> {
    player: Option<&'a str>,
    turns_left: usize,
}

fn opening(text: &str) -> &str {
    &text[..text.floor_char_boundary(OPENING_BYTES)]
}

pub(crate) fn may_open_play(text: &str) -> bool {
    mentions(opening(text), POSSIBLE_OPENERS) || mentions(opening(text), OPENERS)
}

impl<'a> Play<'a> {
    /// Returns true if the turn is said in a role. `heard` is the trained reader's opinion of it.
    pub fn step(&mut self, turn: &Turn<'a>, heard: Option<Cue>) -> bool {
        self.turns_left = if turn.follows_pause { 0 } else { self.turns_left.saturating_sub(1) };
        let is_player = self.turns_left > 0 && turn.speaker == self.player;
        if is_player && (heard == Some(Cue::Ends) || mentions(opening(turn.text), CLOSERS)) {
            self.turns_left = 0;
            return false;
        }
        let opens = match heard {
            Some(cue) => cue == Cue::Opens && may_open_play(turn.text),
            None => turn.speaker.is_some() && mentions(opening(turn.text), OPENERS),
        };
        if opens {
            (self.player, self.turns_left) = (turn.speaker, LONGEST_PLAY);
        }
        is_player
    }
}
