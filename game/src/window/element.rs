//! The screen as a plain value.
//!
//! A system returns an [`Element`] that says what should be there now, and is piped into [`show`], which
//! changes only the entities that differ from the frame before.

use bevy::prelude::*;

use super::ui::Target;

/// A box, a text or a picture, and whatever is inside it.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Element {
    look: Look,
    children: Vec<Element>,
}

#[derive(Clone, Default, PartialEq)]
struct Look {
    node: Node,
    background: BackgroundColor,
    border: BorderColor,
    transform: UiTransform,
    content: Content,
    layer: Option<GlobalZIndex>,
    target: Option<Target>,
}

#[derive(Clone, Default, PartialEq)]
enum Content {
    #[default]
    Nothing,
    Label(Label),
    Image(Handle<Image>),
    Gradient(BackgroundGradient),
}

#[derive(Clone, PartialEq)]
struct Label {
    words: String,
    font: TextFont,
    colour: Color,
    justify: Justify,
    wraps: bool,
    shadow: Option<TextShadow>,
}

impl From<Node> for Element {
    fn from(node: Node) -> Self {
        Self::default().with(|own| *own = node)
    }
}

impl Element {
    fn of(content: Content) -> Self {
        let mut element = Self::default();
        element.look.content = content;
        element
    }

    pub(super) fn label(words: String, font: TextFont, colour: Color) -> Self {
        Self::of(Content::Label(Label {
            words,
            font,
            colour,
            justify: Justify::Left,
            wraps: false,
            shadow: None,
        }))
    }

    pub(super) fn image(image: Handle<Image>) -> Self {
        Self::of(Content::Image(image))
    }

    pub(super) fn gradient(gradient: LinearGradient) -> Self {
        Self::of(Content::Gradient(gradient.into()))
    }

    /// Lets a text run over several lines. A word that is too long for one is broken.
    pub(super) fn wrapped(mut self, justify: Justify) -> Self {
        if let Content::Label(label) = &mut self.look.content {
            (label.wraps, label.justify) = (true, justify);
        }
        self
    }

    pub(super) fn text_shadow(mut self, shadow: TextShadow) -> Self {
        if let Content::Label(label) = &mut self.look.content {
            label.shadow = Some(shadow);
        }
        self
    }

    pub(super) fn with(mut self, change: impl FnOnce(&mut Node)) -> Self {
        change(&mut self.look.node);
        self
    }

    pub(super) fn width(self, width_px: f32) -> Self {
        self.with(|node| node.width = px(width_px)).rigid()
    }

    pub(super) fn height(self, height_px: f32) -> Self {
        self.with(|node| node.height = px(height_px)).rigid()
    }

    pub(super) fn size(self, width_px: f32, height_px: f32) -> Self {
        self.width(width_px).height(height_px)
    }

    /// Never squeezed by its siblings.
    pub(super) fn rigid(self) -> Self {
        self.with(|node| node.flex_shrink = 0.0)
    }

    /// Takes the room that its siblings leave.
    pub(super) fn grow(self) -> Self {
        self.with(|node| (node.flex_grow, node.flex_basis) = (1.0, px(0)))
    }

    pub(super) fn pad(self, side_px: f32, top_px: f32) -> Self {
        self.with(|node| node.padding = UiRect::axes(px(side_px), px(top_px)))
    }

    pub(super) fn round(self, radius_px: f32) -> Self {
        self.with(|node| node.border_radius = BorderRadius::all(px(radius_px)))
    }

    pub(super) fn align(self, items: AlignItems) -> Self {
        self.with(|node| node.align_items = items)
    }

    pub(super) fn justify(self, content: JustifyContent) -> Self {
        self.with(|node| node.justify_content = content)
    }

    pub(super) fn clip(self) -> Self {
        self.with(|node| node.overflow = Overflow::clip())
    }

    pub(super) fn background(mut self, colour: Color) -> Self {
        self.look.background = BackgroundColor(colour);
        self
    }

    pub(super) fn border(mut self, width_px: f32, colour: Color) -> Self {
        self.look.border = BorderColor::all(colour);
        self.with(|node| node.border = UiRect::all(px(width_px)))
    }

    /// Puts its top left corner this far from its parent's. Unlike layout, this is not snapped to pixels.
    pub(super) fn at(mut self, corner_px: Vec2) -> Self {
        self.look.transform.translation = Val2::px(corner_px.x, corner_px.y);
        self.with(|node| {
            node.position_type = PositionType::Absolute;
            (node.left, node.top) = (px(0), px(0));
        })
    }

    /// Turns it clockwise about its middle.
    pub(super) fn turned(mut self, angle_rad: f32) -> Self {
        self.look.transform.rotation = Rot2::radians(angle_rad);
        self
    }

    /// Grows it about its middle, and leaves the layout as it is.
    pub(super) fn scaled(mut self, factor: f32) -> Self {
        self.look.transform.scale = Vec2::splat(factor);
        self
    }

    /// Higher layers are drawn over lower ones. The HUD's is 0.
    pub(super) fn layer(mut self, layer: i32) -> Self {
        self.look.layer = Some(GlobalZIndex(layer));
        self
    }

    pub(super) fn target(mut self, target: Target) -> Self {
        self.look.target = Some(target);
        self
    }

    /// Takes away its targets and those inside it, so that it is only a picture.
    pub(super) fn disarm(&mut self) {
        self.look.target = None;
        self.children.iter_mut().for_each(Self::disarm);
    }

    pub(super) fn push(&mut self, child: Self) {
        self.children.push(child);
    }

    pub(super) fn child(self, child: Self) -> Self {
        self.children([child])
    }

    pub(super) fn children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Every text in it, in reading order.
    #[cfg(test)]
    pub(super) fn texts(&self) -> Vec<&str> {
        let own = match &self.look.content {
            Content::Label(label) => Some(label.words.as_str()),
            _ => None,
        };
        let inner = self.children.iter().flat_map(Self::texts);
        own.into_iter().chain(inner).collect()
    }
}

/// An element that is on the screen.
pub(super) struct Mounted {
    entity: Entity,
    look: Look,
    children: Vec<Mounted>,
}

/// Keeps the screen as the system that is piped into it says.
pub(super) fn show(
    In(wanted): In<Option<Element>>,
    mut shown: Local<Vec<Mounted>>,
    mut commands: Commands,
) {
    patch(&mut shown, Vec::from_iter(wanted), None, &mut commands);
}

fn patch(
    shown: &mut Vec<Mounted>,
    wanted: Vec<Element>,
    parent: Option<Entity>,
    commands: &mut Commands,
) {
    let pairs = shown.iter().zip(&wanted);
    let kept = pairs
        .take_while(|(old, new)| old.look.has_components_of(&new.look))
        .count();
    for stale in shown.drain(kept..) {
        commands.entity(stale.entity).despawn();
    }
    for (index, element) in wanted.into_iter().enumerate() {
        if index >= kept {
            let mut entity = commands.spawn(Node::default());
            if let Some(parent) = parent {
                entity.insert(ChildOf(parent));
            }
            shown.push(Mounted {
                entity: entity.id(),
                look: Look::default(),
                children: Vec::new(),
            });
        }
        let mounted = &mut shown[index];
        if mounted.look != element.look {
            let entity = &mut commands.entity(mounted.entity);
            element.look.replace(&mounted.look, entity);
            mounted.look = element.look;
        }
        let parent = Some(mounted.entity);
        patch(&mut mounted.children, element.children, parent, commands);
    }
}

impl Look {
    /// Whether an entity can go from one to the other without losing a component.
    fn has_components_of(&self, other: &Self) -> bool {
        let components = |look: &Self| {
            let has_shadow = matches!(&look.content, Content::Label(it) if it.shadow.is_some());
            let kind = std::mem::discriminant(&look.content);
            (
                kind,
                has_shadow,
                look.layer.is_some(),
                look.target.is_some(),
            )
        };
        components(self) == components(other)
    }

    /// A new `Node` or `Text` costs a layout, so each is written only if it differs.
    fn replace(&self, old: &Self, entity: &mut EntityCommands) {
        entity.insert((self.background, self.border, self.transform));
        if self.node != old.node {
            entity.insert(self.node.clone());
        }
        if self.content != old.content {
            match &self.content {
                Content::Nothing => {}
                Content::Label(label) => label.write(entity),
                Content::Image(image) => _ = entity.insert(ImageNode::new(image.clone())),
                Content::Gradient(gradient) => _ = entity.insert(gradient.clone()),
            }
        }
        if let Some(layer) = self.layer {
            entity.insert(layer);
        }
        if let Some(target) = &self.target {
            entity.insert(target.clone());
        }
    }
}

impl Label {
    fn write(&self, entity: &mut EntityCommands) {
        let breaks = if self.wraps {
            LineBreak::WordOrCharacter
        } else {
            LineBreak::NoWrap
        };
        entity.insert((
            Text(self.words.clone()),
            self.font.clone(),
            TextColor(self.colour),
            TextLayout::new(self.justify, breaks),
        ));
        if let Some(shadow) = self.shadow {
            entity.insert(shadow);
        }
    }
}
