import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.CatchTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.PackageTree;
import com.sun.source.tree.PrimitiveTypeTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreeScanner;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeKind;

/**
 * Lists where things are in one parsed source: a line "KIND START END NAME" for each. NodeKind, in java/outline.rs,
 * says what each kind means.
 */
final class Outliner extends TreeScanner<Void, Tree> {
    /** A call of more characters than this is not listed. */
    private static final int SHORT_CALL = 100;
    private static final Pattern LINE_END = Pattern.compile("\\R");

    private final CompilationUnitTree unit;
    private final SourcePositions positions;
    private final String source;
    private final StringBuilder lines = new StringBuilder();
    private final Set<String> namesSeen = new HashSet<>();
    /** Where each variable so far starts. Those of "int a, b;" all start at the "int". */
    private final Set<Long> variableStarts = new HashSet<>();

    private Outliner(CompilationUnitTree unit, SourcePositions positions) throws IOException {
        this.unit = unit;
        this.positions = positions;
        source = unit.getSourceFile().getCharContent(true).toString();
    }

    /** Walks a source, and returns the lines of its outline. */
    static String outline(CompilationUnitTree unit, SourcePositions positions) throws IOException {
        Outliner outliner = new Outliner(unit, positions);
        outliner.scan(unit, null);
        return outliner.lines.toString();
    }

    @Override
    public Void scan(Tree tree, Tree parent) {
        if (tree == null) {
            return null;
        }
        addNamedPart(tree, parent);
        addStatement(tree, parent);
        addExpression(tree, parent);
        if (tree instanceof VariableTree variable) {
            addVariable(variable, parent);
        }
        return super.scan(tree, tree);
    }

    /** Lists a tree that is a declaration, a catch, a call or a name. */
    private void addNamedPart(Tree tree, Tree parent) {
        if (tree instanceof PackageTree declaration) {
            add("package", tree, declaration.getPackageName());
        } else if (tree instanceof ImportTree declaration) {
            add("import", tree, declaration.getQualifiedIdentifier());
        } else if (tree instanceof ClassTree type && parent == unit) {
            boolean isPublic = type.getModifiers().getFlags().contains(Modifier.PUBLIC);
            add(isPublic ? "public-type" : "top-type", tree, type.getSimpleName());
        } else if (tree instanceof MethodTree method && method.getReturnType() != null) {
            boolean isStatic = method.getModifiers().getFlags().contains(Modifier.STATIC);
            add(isStatic ? "static-method" : "instance-method", method.getBody(), method.getName());
        } else if (tree instanceof MethodTree constructor) {
            add("constructor", constructor.getBody(), "");
        } else if (tree instanceof CatchTree clause) {
            add("catch", clause.getBlock(), "");
        } else if (isShortCall(tree)) {
            add("call", tree, LINE_END.matcher(tree.toString()).replaceAll(" "));
        } else if (tree instanceof IdentifierTree name) {
            addName(tree, name.getName().toString());
        } else if (tree instanceof MemberSelectTree member) {
            addName(tree, member.getIdentifier().toString());
        }
    }

    private void addStatement(Tree tree, Tree parent) {
        if (tree instanceof StatementTree && holdsSequence(parent)) {
            boolean isDeclaration = tree instanceof VariableTree || tree instanceof ClassTree;
            add("statement", tree, isDeclaration ? "declaration" : "");
        } else if (isBranch(tree, parent) && !(tree instanceof BlockTree)) {
            add("bare-statement", tree, "");
        }
        if (isBranch(tree, parent) && !(parent instanceof IfTree)) {
            add("loop-body", tree, "");
        }
    }

    private void addExpression(Tree tree, Tree parent) {
        boolean isInitializer = parent instanceof VariableTree variable && tree == variable.getInitializer();
        boolean isInNewArray = parent instanceof NewArrayTree array && tree != array.getType();
        boolean isOfEnumConstant = makesEnumConstant(parent) && ((NewClassTree) parent).getArguments().contains(tree);
        if ((isInitializer || isInNewArray || isOfEnumConstant)
                && !(tree instanceof NewArrayTree) && !makesEnumConstant(tree)) {
            add("value", tree, "");
        }
        add("condition", condition(tree), "");
        if (tree instanceof ExpressionTree && !splitsIntoOperands(tree) && standsAlone(tree, parent)) {
            add("operand", tree, "");
        }
        // Repair finds a comparison's operator by the infix that comes straight after it.
        if (isComparison(tree)) {
            add("comparison", tree, "");
        }
        if (tree instanceof BinaryTree binary) {
            addInfix(binary.getLeftOperand(), binary.getRightOperand());
        } else if (tree instanceof AssignmentTree assignment) {
            addInfix(assignment.getVariable(), assignment.getExpression());
        } else if (tree instanceof CompoundAssignmentTree assignment) {
            addInfix(assignment.getVariable(), assignment.getExpression());
        }
    }

    private void addInfix(Tree left, Tree right) {
        add("infix", end(left), start(right), "");
    }

    private void addVariable(VariableTree variable, Tree parent) {
        boolean isFinal = variable.getModifiers().getFlags().contains(Modifier.FINAL);
        if (holdsSequence(parent) && variable.getInitializer() == null && !isFinal) {
            add(unsetKind(variable.getType()), variable, "");
        }
        boolean followsComma = !variableStarts.add(start(variable));
        boolean isStatic = variable.getModifiers().getFlags().contains(Modifier.STATIC);
        if (parent instanceof ClassTree && isFinal && !isStatic && variable.getInitializer() == null && !followsComma) {
            add("unset-final-field", variable.getModifiers(), "");
        }
        if (followsComma) {
            // The tree does not say where the name is.
            String name = variable.getName().toString();
            long limit = variable.getInitializer() == null ? end(variable) : start(variable.getInitializer());
            int nameStart = source.lastIndexOf(name, (int) limit - name.length());
            add("operand", nameStart, nameStart + name.length(), "");
        } else if (isSwappable(variable, parent)) {
            add("operand", variable, "");
        }
    }

    private static String unsetKind(Tree type) {
        if (type instanceof PrimitiveTypeTree primitive) {
            return primitive.getPrimitiveTypeKind() == TypeKind.BOOLEAN ? "unset-boolean" : "unset-number";
        }
        return "unset-reference";
    }

    /** Whether a variable is a constant of an enum, a lambda's bare parameter, or an array or generic parameter. */
    private boolean isSwappable(VariableTree variable, Tree parent) {
        Tree type = variable.getType();
        // The parser makes up the type of an enum's constant, so that type has no end in the source.
        if (type == null || end(type) < 0) {
            return true;
        }
        boolean isParameter = parent instanceof MethodTree || parent instanceof LambdaExpressionTree;
        return isParameter
                && (type.getKind() == Tree.Kind.ARRAY_TYPE || type.getKind() == Tree.Kind.PARAMETERIZED_TYPE);
    }

    /** Whether a tree is the "new" that javac supplies for an enum's constant, whose class is written nowhere. */
    private boolean makesEnumConstant(Tree tree) {
        return tree instanceof NewClassTree made && end(made.getIdentifier()) < 0;
    }

    private static boolean splitsIntoOperands(Tree tree) {
        return switch (tree.getKind()) {
            case CONDITIONAL_AND, CONDITIONAL_OR, CONDITIONAL_EXPRESSION, ASSIGNMENT -> true;
            default -> false;
        };
    }

    /** Whether an expression is whole, and not a type or a piece such as the "a" of "a.b" or "a + b". */
    private static boolean standsAlone(Tree tree, Tree parent) {
        if (parent == null) {
            return false;
        }
        return switch (parent.getKind()) {
            case METHOD_INVOCATION -> tree != ((MethodInvocationTree) parent).getMethodSelect();
            case NEW_CLASS -> tree != ((NewClassTree) parent).getIdentifier();
            case NEW_ARRAY -> tree != ((NewArrayTree) parent).getType();
            case ARRAY_ACCESS -> tree == ((ArrayAccessTree) parent).getIndex();
            case VARIABLE -> tree == ((VariableTree) parent).getInitializer();
            case PARENTHESIZED, LAMBDA_EXPRESSION, EXPRESSION_STATEMENT, RETURN, YIELD, ASSERT, FOR_LOOP -> true;
            default -> splitsIntoOperands(parent) || parent instanceof CompoundAssignmentTree;
        };
    }

    private boolean isShortCall(Tree tree) {
        if (tree.getKind() != Tree.Kind.METHOD_INVOCATION && tree.getKind() != Tree.Kind.NEW_CLASS) {
            return false;
        }
        long length = end(tree) - start(tree);
        return length > 0 && length <= SHORT_CALL;
    }

    /** Whether the statements of a tree come one after another, so that one more could be put among them. */
    private static boolean holdsSequence(Tree parent) {
        return parent instanceof BlockTree
                || parent instanceof CaseTree choice && choice.getCaseKind() == CaseTree.CaseKind.STATEMENT;
    }

    /** Whether a tree is the body of an if, an else or a loop. */
    private static boolean isBranch(Tree tree, Tree parent) {
        return parent instanceof IfTree choice && tree != choice.getCondition()
                || parent instanceof WhileLoopTree loop && tree == loop.getStatement()
                || parent instanceof DoWhileLoopTree doLoop && tree == doLoop.getStatement()
                || parent instanceof ForLoopTree forLoop && tree == forLoop.getStatement()
                || parent instanceof EnhancedForLoopTree each && tree == each.getStatement();
    }

    /** The condition of an if, a loop or a ?:, or null if the tree has none. */
    static Tree condition(Tree tree) {
        return switch (tree.getKind()) {
            case IF -> ((IfTree) tree).getCondition();
            case CONDITIONAL_EXPRESSION -> ((ConditionalExpressionTree) tree).getCondition();
            case WHILE_LOOP -> ((WhileLoopTree) tree).getCondition();
            case DO_WHILE_LOOP -> ((DoWhileLoopTree) tree).getCondition();
            case FOR_LOOP -> ((ForLoopTree) tree).getCondition();
            default -> null;
        };
    }

    private static boolean isComparison(Tree tree) {
        return switch (tree.getKind()) {
            case EQUAL_TO, NOT_EQUAL_TO, LESS_THAN, LESS_THAN_EQUAL, GREATER_THAN, GREATER_THAN_EQUAL -> true;
            case METHOD_INVOCATION ->
                    ((MethodInvocationTree) tree).getMethodSelect() instanceof MemberSelectTree method
                    && method.getIdentifier().contentEquals("equals");
            default -> false;
        };
    }

    private void addName(Tree tree, String name) {
        if (namesSeen.add(name)) {
            add("name", tree, name);
        }
    }

    private void add(String kind, Tree tree, Object name) {
        if (tree != null) {
            add(kind, start(tree), end(tree), name);
        }
    }

    private void add(String kind, long start, long end, Object name) {
        lines.append(kind).append(' ').append(start).append(' ').append(end).append(' ').append(name).append('\n');
    }

    private long start(Tree tree) {
        return positions.getStartPosition(unit, tree);
    }

    private long end(Tree tree) {
        return positions.getEndPosition(unit, tree);
    }
}
