import java.util.ArrayList;
import java.util.Collection;

/**
 * This class stores the choices of one voter.
 */
public class Ballot
{
    private ArrayList<String> myChoices;

    public Ballot(String... ranking)
    {
        if (ranking.length < 1)
        {
            throw new IllegalArgumentException("Error: the ballot is empty.");
        }
        this.myChoices = new ArrayList<String>();
        for (int index = 0; index < ranking.length; index++)
        {
            String current = ranking[index];
            if (current == null)
            {
                throw new IllegalArgumentException("Error: a choice is null.");
            }
            else if (current.trim().length() == 0)
            {
                throw new IllegalArgumentException("Error: a choice is blank.");
            }
            else if (this.myChoices.indexOf(current) != -1)
            {
                throw new IllegalArgumentException("Error: a choice is repeated.");
            }
            this.myChoices.add(current);
        }
    }

    public int size()
    {
        return this.myChoices.size();
    }

    public String getChoice(int rank)
    {
        // ranks start at 1 but the list starts at 0
        int position = rank - 1;
        if (position >= 0 && position < this.size())
        {
            return this.myChoices.get(position);
        }
        throw new IllegalArgumentException("Error: invalid rank.");
    }

    public String topChoice(Collection<String> running)
    {
        String answer = null;
        for (String current : this.myChoices)
        {
            if (answer == null && running.contains(current))
            {
                answer = current;
            }
        }
        return answer;
    }

    @Override
    public String toString()
    {
        StringBuilder builder = new StringBuilder();
        for (int index = 0; index < this.size(); index++)
        {
            builder.append(this.myChoices.get(index));
            if (index < this.size() - 1)
            {
                builder.append(" > ");
            }
        }
        return builder.toString();
    }
}
