import java.util.ArrayList;
import java.util.List;

/**
 * This class runs the election. Each option is a Candidate object that knows its votes.
 */
public class Election
{
    private static final int MINIMUM_OPTIONS = 2;

    private static class Candidate
    {
        String name;
        int votes = 0;
        boolean stillIn = true;
    }

    private ArrayList<Candidate> candidateList = new ArrayList<Candidate>();
    private ArrayList<Ballot> ballotList = new ArrayList<Ballot>();
    private int liveBallots = 0;
    private int roundNumber = 1;

    public Election(List<String> options)
    {
        if (options.size() < MINIMUM_OPTIONS)
        {
            throw new IllegalArgumentException("Error: not enough options.");
        }
        for (String name : options)
        {
            if (this.lookUp(name) != null)
            {
                throw new IllegalArgumentException("Error: repeated option.");
            }
            Candidate newCandidate = new Candidate();
            newCandidate.name = name;
            this.candidateList.add(newCandidate);
        }
    }

    public void cast(Ballot ballot)
    {
        if (this.roundNumber != 1)
        {
            throw new IllegalStateException("Error: voting is over.");
        }
        for (int rank = 1; rank <= ballot.size(); rank++)
        {
            if (this.lookUp(ballot.getChoice(rank)) == null)
            {
                throw new IllegalArgumentException("Error: the ballot has an unknown option.");
            }
        }
        this.ballotList.add(ballot);
        this.recount();
    }

    public int getBallotCount()
    {
        return this.ballotList.size();
    }

    public List<String> getRemaining()
    {
        ArrayList<String> result = new ArrayList<String>();
        for (Candidate candidate : this.candidateList)
        {
            if (candidate.stillIn == true)
            {
                result.add(candidate.name);
            }
        }
        return result;
    }

    public int votesFor(String option)
    {
        Candidate found = this.lookUp(option);
        if (found == null)
        {
            throw new IllegalArgumentException("Error: unknown option.");
        }
        return found.votes;
    }

    public int getExhaustedCount()
    {
        return this.getBallotCount() - this.liveBallots;
    }

    public String getMajority()
    {
        String result = null;
        for (Candidate candidate : this.candidateList)
        {
            if (this.liveBallots > 0)
            {
                double share = (double) candidate.votes / this.liveBallots;
                if (share > 0.5)
                {
                    result = candidate.name;
                }
            }
        }
        return result;
    }

    public String eliminateWeakest()
    {
        if (this.getRemaining().size() < MINIMUM_OPTIONS)
        {
            throw new IllegalStateException("Error: cannot eliminate the last option.");
        }
        Candidate worst = null;
        for (Candidate candidate : this.candidateList)
        {
            if (candidate.stillIn && (worst == null || candidate.votes <= worst.votes))
            {
                worst = candidate;
            }
        }
        worst.stillIn = false;
        this.roundNumber = this.roundNumber + 1;
        this.recount();
        return worst.name;
    }

    public String findWinner()
    {
        if (this.getBallotCount() == 0)
        {
            throw new IllegalStateException("Error: there are no ballots.");
        }
        String winner = this.getMajority();
        while (winner == null)
        {
            this.eliminateWeakest();
            winner = this.getMajority();
        }
        return winner;
    }

    // Helper that finds a candidate by name (null if it is not there)
    private Candidate lookUp(String name)
    {
        for (Candidate candidate : this.candidateList)
        {
            if (candidate.name.equals(name))
            {
                return candidate;
            }
        }
        return null;
    }

    // Helper that counts all of the ballots again from zero
    private void recount()
    {
        this.liveBallots = 0;
        for (Candidate candidate : this.candidateList)
        {
            candidate.votes = 0;
        }
        for (Ballot ballot : this.ballotList)
        {
            String choice = ballot.topChoice(this.getRemaining());
            if (choice != null)
            {
                this.lookUp(choice).votes++;
                this.liveBallots++;
            }
        }
    }
}
