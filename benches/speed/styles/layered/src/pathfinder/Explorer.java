package pathfinder;

import containers.Agenda;

/**
 * Walks through a maze in whatever order its agenda dictates.
 */
public class Explorer {

    private final Agenda<MazeCell> frontier;

    Explorer(Agenda<MazeCell> frontier) {
        this.frontier = frontier;
    }

    /**
     * Searches the maze, flagging the route if there is one.
     *
     * @param maze a freshly loaded maze
     * @return whether the goal was reached
     */
    public boolean explore(Maze maze) {
        maze.getEntrance().discoverFrom(null);
        this.frontier.insert(maze.getEntrance());

        while (this.frontier.hasMore()) {
            MazeCell active = this.frontier.takeNext();
            if (active.isGoal()) {
                active.traceRoute();
                return true;
            }
            for (MazeCell exit : active.getExits()) {
                if (!exit.isDiscovered()) {
                    exit.discoverFrom(active);
                    this.frontier.insert(exit);
                }
            }
        }
        return false;
    }
}
