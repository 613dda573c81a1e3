//! Finds the pictures of a known maze in a program's output, whatever is printed around them.

use std::ops::Range;

use mazegrade::{Maze, Position};

use crate::text::lines;

const WALL: char = '#';
const PATH: char = '+';

/// One picture of the maze.
#[derive(Debug, Clone)]
pub struct Block {
    /// The part of the maze that it shows.
    pub rows: Range<usize>,
    pub cols: Range<usize>,
    /// Whether there are spaces between its cells.
    pub spaced: bool,
    cells: Vec<char>,
    /// Its lines as they were printed.
    pub text: String,
}

impl Block {
    pub fn at(&self, at: Position) -> Option<char> {
        if !self.rows.contains(&at.row) || !self.cols.contains(&at.col) {
            return None;
        }
        let (row, col) = (at.row - self.rows.start, at.col - self.cols.start);
        Some(self.cells[row * self.cols.len() + col])
    }
}

#[derive(Debug, Clone)]
pub enum Piece {
    Picture(Block),
    Line(Vec<char>),
}

/// How a picture may be laid out.
struct Shape {
    rows: Range<usize>,
    cols: Range<usize>,
    spaced: bool,
    /// Whether any row of the right width will do, below a right first one.
    lenient: bool,
}

/// The shapes to look for, from the most exact, so that no part of a picture is taken for a whole.
fn shapes(maze: &Maze) -> Vec<Shape> {
    let (rows, cols) = (maze.rows(), maze.cols());
    let extents = [
        (0..rows, 0..cols),
        (0..rows, 0..cols - 1),
        (0..rows, 1..cols),
        (0..rows - 1, 0..cols),
        (1..rows, 0..cols),
        (0..rows - 1, 0..cols - 1),
        (1..rows, 1..cols),
    ];
    let mut shapes = Vec::new();
    for (rows, cols) in extents {
        for spaced in [false, true] {
            if rows.len() > 1 && cols.len() > 1 {
                let (rows, cols) = (rows.clone(), cols.clone());
                shapes.push(Shape {
                    rows,
                    cols,
                    spaced,
                    lenient: false,
                });
            }
        }
    }
    shapes.push(Shape {
        rows: 0..rows,
        cols: 0..cols,
        spaced: false,
        lenient: true,
    });
    shapes
}

/// Divides `text` into pictures of `maze` and other lines, in order.
pub fn split(maze: &Maze, text: &str) -> Vec<Piece> {
    let as_piece = |line: &str| Piece::Line(line.chars().collect());
    let mut pieces: Vec<Piece> = lines(text).into_iter().map(as_piece).collect();
    for shape in shapes(maze) {
        pieces = extract(maze, &shape, pieces);
    }
    pieces
}

/// Replaces each run of lines that holds a picture of `shape`.
fn extract(maze: &Maze, shape: &Shape, mut pieces: Vec<Piece>) -> Vec<Piece> {
    let mut done = Vec::new();
    let mut next = 0;
    while next < pieces.len() {
        let found = pieces.get(next..next + shape.rows.len());
        let Some((block, before, after)) = found.and_then(|lines| shape.fit(maze, lines)) else {
            done.push(std::mem::replace(
                &mut pieces[next],
                Piece::Line(Vec::new()),
            ));
            next += 1;
            continue;
        };
        // Words share a line with the first or the last row when print is used for println.
        if !is_blank(&before) {
            done.push(Piece::Line(before));
        }
        done.push(Piece::Picture(block));
        next += shape.rows.len();
        if !is_blank(&after) {
            next -= 1;
            pieces[next] = Piece::Line(after);
        }
    }
    done
}

fn is_blank(line: &[char]) -> bool {
    line.iter().all(|c| c.is_whitespace())
}

impl Shape {
    fn stride(&self) -> usize {
        if self.spaced { 2 } else { 1 }
    }

    fn width(&self) -> usize {
        (self.cols.len() - 1) * self.stride() + 1
    }

    /// The picture in `lines`, with what comes before its first row and after its last.
    fn fit(&self, maze: &Maze, lines: &[Piece]) -> Option<(Block, Vec<char>, Vec<char>)> {
        let mut found: Vec<(&[char], usize)> = Vec::new();
        for (row, piece) in self.rows.clone().zip(lines) {
            let Piece::Line(line) = piece else {
                return None;
            };
            found.push((line, self.locate(maze, row, line)?));
        }
        let mut block = Block {
            rows: self.rows.clone(),
            cols: self.cols.clone(),
            spaced: self.spaced,
            cells: Vec::new(),
            text: String::new(),
        };
        for &(line, offset) in &found {
            let row = &line[offset..offset + self.width()];
            block.cells.extend(row.iter().step_by(self.stride()));
            block.text.extend(line.iter().chain(&['\n']));
        }
        let ((first, start), (last, end)) = (found[0], found[found.len() - 1]);
        Some((
            block,
            first[..start].to_vec(),
            last[end + self.width()..].to_vec(),
        ))
    }

    /// Where in `line` the maze's `row` is.
    fn locate(&self, maze: &Maze, row: usize, line: &[char]) -> Option<usize> {
        let (width, stride) = (self.width(), self.stride());
        let last_offset = line.len().checked_sub(width)?;
        if self.lenient && row > 0 {
            let offset = line.iter().take_while(|c| c.is_whitespace()).count();
            let symbols = line.iter().filter(|c| "#.o*+".contains(**c)).count();
            return (offset == last_offset && symbols >= 2).then_some(offset);
        }
        let fits = |offset: usize| {
            let shown = &line[offset..offset + width];
            let cells = self.cols.clone().zip(shown.iter().step_by(stride));
            let mut gaps = shown.iter().skip(1).step_by(2).filter(|_| self.spaced);
            cells
                .into_iter()
                .all(|(col, &c)| can_show(maze, Position::new(row, col), c))
                && gaps.all(|c| c.is_whitespace())
        };
        // More wall on either side means a wider picture, unless the next one begins there.
        let stands_alone = |offset: usize| {
            let wall_before = offset >= stride && line[offset - stride] == WALL;
            let wall_after = line.get(offset + width - 1 + stride) == Some(&WALL);
            let next_follows = row + 1 == self.rows.end && last_offset - offset >= width;
            !wall_before && (!wall_after || next_follows)
        };
        (0..=last_offset).find(|&offset| stands_alone(offset) && fits(offset))
    }
}

/// Whether `c` could be the cell `at` in some picture of `maze`: a path may cross an inner wall.
fn can_show(maze: &Maze, at: Position, c: char) -> bool {
    let inner = (1..maze.rows() - 1).contains(&at.row) && (1..maze.cols() - 1).contains(&at.col);
    if maze.is_open(at) {
        c != WALL
    } else {
        c == WALL || (c == PATH && inner)
    }
}
