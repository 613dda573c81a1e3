public class Proj1 {
    public static void main(String[] args) {
        System.out.println("An Agenda and a MazeCell come in the next project.");
    }
}
