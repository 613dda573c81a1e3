import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.fail;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

/** Assignment 5: ranked-choice voting. The class is voting on lunch. */
public class ElectionTest {
    @Rule
    public Timeout timeout = Timeout.seconds(2);

    private Election lunch;

    @Before
    public void setUp() {
        lunch = new Election(Arrays.asList("pizza", "tacos", "sushi", "salad"));
    }

    /** Casts several identical ballots. */
    private void vote(int times, String... ranking) {
        for (int i = 0; i < times; i++) {
            lunch.cast(new Ballot(ranking));
        }
    }

    // The worked example from the handout.
    private void handoutVotes() {
        vote(5, "pizza", "tacos");
        vote(4, "tacos", "sushi");
        vote(2, "sushi", "tacos", "pizza");
        vote(1, "salad", "sushi", "tacos");
    }

    // ---- Part 1: Ballot ----

    @Test
    public void ballotRemembersRanking() {
        Ballot b = new Ballot("tacos", "pizza", "salad");
        assertEquals(3, b.size());
        assertEquals("tacos", b.getChoice(1));
        assertEquals("pizza", b.getChoice(2));
        assertEquals("salad", b.getChoice(3));
    }

    @Test
    public void ballotRankOutOfRange() {
        Ballot b = new Ballot("tacos", "pizza");
        assertThrows(IllegalArgumentException.class, () -> b.getChoice(0));
        assertThrows(IllegalArgumentException.class, () -> b.getChoice(3));
    }

    @Test(expected = IllegalArgumentException.class)
    public void emptyBallotRejected() {
        new Ballot();
    }

    @Test(expected = IllegalArgumentException.class)
    public void repeatedChoiceRejected() {
        new Ballot("pizza", "tacos", "pizza");
    }

    @Test
    public void nullOrBlankChoiceRejected() {
        assertThrows(IllegalArgumentException.class, () -> new Ballot("pizza", null));
        assertThrows(IllegalArgumentException.class, () -> new Ballot("  ", "pizza"));
    }

    @Test
    public void ballotCopiesItsArray() {
        String[] ranking = {"pizza", "tacos"};
        Ballot b = new Ballot(ranking);
        ranking[0] = "salad";
        assertEquals("changing the array must not change the ballot", "pizza", b.getChoice(1));
    }

    @Test
    public void topChoiceIsBestStillRunning() {
        Ballot b = new Ballot("sushi", "tacos", "pizza");
        assertEquals("sushi", b.topChoice(List.of("pizza", "tacos", "sushi")));
        assertEquals("tacos", b.topChoice(List.of("pizza", "tacos")));
        assertNull(b.topChoice(Set.of("salad")));
    }

    @Test
    public void ballotToString() {
        assertEquals("pizza", new Ballot("pizza").toString());
        assertEquals("pizza > tacos > sushi", new Ballot("pizza", "tacos", "sushi").toString());
    }

    // ---- Part 2: casting and counting ----

    @Test
    public void newElection() {
        assertEquals(0, lunch.getBallotCount());
        assertEquals(List.of("pizza", "tacos", "sushi", "salad"), lunch.getRemaining());
        assertNull(lunch.getMajority());
    }

    @Test
    public void needsTwoDifferentOptions() {
        assertThrows(IllegalArgumentException.class, () -> new Election(List.of("pizza")));
        assertThrows(IllegalArgumentException.class, () -> new Election(List.of("pizza", "soup", "pizza")));
    }

    @Test
    public void electionCopiesItsOptions() {
        List<String> menu = new ArrayList<>(List.of("soup", "pasta"));
        Election e = new Election(menu);
        menu.clear();
        assertEquals(List.of("soup", "pasta"), e.getRemaining());
    }

    @Test
    public void firstRoundCounts() {
        handoutVotes();
        assertEquals(12, lunch.getBallotCount());
        assertEquals(5, lunch.votesFor("pizza"));
        assertEquals(4, lunch.votesFor("tacos"));
        assertEquals(2, lunch.votesFor("sushi"));
        assertEquals(1, lunch.votesFor("salad"));
    }

    @Test
    public void optionsComparedWithEquals() {
        vote(2, "PIZZA".toLowerCase());
        assertEquals("did you compare strings with ==?", 2, lunch.votesFor("pizza"));
    }

    @Test
    public void ballotWithUnknownOptionIsNotCounted() {
        try {
            vote(1, "pizza", "soup");
            fail("soup is not on the menu");
        } catch (IllegalArgumentException expected) {
            assertEquals(0, lunch.getBallotCount());
            assertEquals(0, lunch.votesFor("pizza"));
        }
    }

    @Test(expected = IllegalArgumentException.class)
    public void votesForUnknownOption() {
        lunch.votesFor("soup");
    }

    @Test
    public void majorityMeansMoreThanHalf() {
        vote(3, "salad");
        vote(2, "pizza");
        vote(1, "tacos");
        assertNull("3 of 6 is not a majority", lunch.getMajority());
        vote(1, "salad");
        assertEquals("salad", lunch.getMajority());
    }

    // ---- Part 3: the runoff ----

    @Test
    public void eliminationTransfersVotes() {
        handoutVotes();
        assertEquals("salad", lunch.eliminateWeakest());
        assertEquals(0, lunch.votesFor("salad"));
        assertEquals(3, lunch.votesFor("sushi"));
        assertEquals("sushi", lunch.eliminateWeakest());
        assertEquals(7, lunch.votesFor("tacos"));
        assertEquals(5, lunch.votesFor("pizza"));
    }

    @Test
    public void tieEliminatesOptionListedLast() {
        vote(1, "pizza");
        vote(2, "tacos");
        vote(1, "sushi");
        vote(2, "salad");
        assertEquals("sushi", lunch.eliminateWeakest());
        assertEquals(List.of("pizza", "tacos", "salad"), lunch.getRemaining());
    }

    @Test
    public void transferSkipsEliminatedOptions() {
        vote(3, "pizza");
        vote(3, "tacos");
        vote(1, "sushi", "salad", "tacos");
        lunch.eliminateWeakest();
        lunch.eliminateWeakest();
        assertEquals(4, lunch.votesFor("tacos"));
        assertEquals(0, lunch.getExhaustedCount());
    }

    @Test
    public void exhaustedBallotsDoNotBlockMajority() {
        vote(6, "pizza");
        vote(3, "tacos");
        vote(2, "sushi");
        vote(2, "salad");
        assertNull(lunch.getMajority());
        lunch.eliminateWeakest();
        assertEquals(2, lunch.getExhaustedCount());
        assertEquals(13, lunch.getBallotCount());
        assertEquals("6 of the 11 live ballots", "pizza", lunch.getMajority());
    }

    @Test
    public void getRemainingIsASnapshot() {
        List<String> before = lunch.getRemaining();
        lunch.eliminateWeakest();
        assertEquals(4, before.size());
    }

    @Test
    public void votingClosesAfterFirstElimination() {
        handoutVotes();
        lunch.eliminateWeakest();
        assertThrows(IllegalStateException.class, () -> vote(1, "pizza"));
    }

    @Test
    public void lastOptionCannotBeEliminated() {
        vote(1, "sushi");
        for (int i = 0; i < 3; i++) {
            lunch.eliminateWeakest();
        }
        assertThrows(IllegalStateException.class, lunch::eliminateWeakest);
        assertEquals(List.of("sushi"), lunch.getRemaining());
    }

    @Test
    public void outrightWinnerNeedsNoRunoff() {
        vote(2, "sushi");
        vote(1, "pizza");
        assertEquals("sushi", lunch.findWinner());
        assertEquals("nothing should be eliminated", 4, lunch.getRemaining().size());
    }

    @Test
    public void winnerComesFromBehind() {
        handoutVotes();
        assertEquals("tacos", lunch.findWinner());
        assertEquals(List.of("pizza", "tacos"), lunch.getRemaining());
    }

    @Test(expected = IllegalStateException.class)
    public void noWinnerWithoutBallots() {
        lunch.findWinner();
    }
}
