package mazesolver;

public class MazeCell
{
	int x, y;
	int fromX = -1, fromY = -1;
	char symbol;
	boolean seen;
}
