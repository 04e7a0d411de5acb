//! Starts, steers and stops Kira's sounds so that they match the mix.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_kira_audio::AudioSystemSet;
use bevy_kira_audio::prelude::{
    Audio, AudioControl, AudioInstance, AudioSettings, AudioSource, AudioTween, Decibels,
    StaticSoundData,
};

use crate::mix::{Clock, MAX_VOICES, Mixer, Recording, Voice, VoiceId};
use crate::soundtrack::News;
use crate::synth::Clip;
use crate::{Listener, Soundtrack};

/// Quick enough to make room for a hit, and slow enough not to click.
const DUCK: AudioTween = AudioTween::linear(Duration::from_millis(8));
const FADE_IN: AudioTween = AudioTween::linear(Duration::from_millis(25));
const FADE_OUT: AudioTween = AudioTween::linear(Duration::from_millis(120));
/// Changes glide for as long as a drawn frame lasts, within these limits.
const GLIDE_LIMITS_S: [f32; 2] = [0.04, 0.4];

pub(crate) fn plugin(app: &mut App) {
    let mut playback = Playback::default();
    playback.mixer.bank.prepare(Clip::common());
    // Room for the voices that are still fading out.
    let sound_capacity = 4 * MAX_VOICES;
    app.insert_resource(AudioSettings { sound_capacity })
        .add_plugins(bevy_kira_audio::AudioPlugin)
        .insert_resource(playback)
        .add_systems(PostUpdate, play.before(AudioSystemSet::PlayTypedChannels));
}

#[derive(Resource, Default)]
struct Playback {
    mixer: Mixer,
    playing: HashMap<VoiceId, Handle<AudioInstance>>,
}

#[derive(SystemParam)]
struct Kira<'w> {
    channel: Res<'w, Audio>,
    sources: ResMut<'w, Assets<AudioSource>>,
    instances: ResMut<'w, Assets<AudioInstance>>,
}

fn play(
    mut playback: ResMut<Playback>,
    mut soundtrack: ResMut<Soundtrack>,
    listener: Res<Listener>,
    time: Res<Time<Real>>,
    mut kira: Kira,
) {
    // With no sound device Kira never takes a request, and its queue would grow for ever.
    if playback.playing.values().any(|it| kira.is_queued(it)) {
        soundtrack.news = News::default();
        return;
    }
    let position = |(&id, instance)| Some((id, kira.position_s(instance)?));
    let clock = Clock {
        elapsed_s: time.delta_secs(),
        positions_s: playback.playing.iter().filter_map(position).collect(),
    };
    let voices = playback.mixer.mix(&mut soundtrack, &listener, &clock);
    let glide_s = time
        .delta_secs()
        .clamp(GLIDE_LIMITS_S[0], GLIDE_LIMITS_S[1]);
    let glide = AudioTween::linear(Duration::from_secs_f32(glide_s));
    let is_new_hit = |voice: &Voice| {
        matches!(voice.id, VoiceId::Hit(_)) && !playback.playing.contains_key(&voice.id)
    };
    let swell = if voices.iter().any(is_new_hit) {
        &DUCK
    } else {
        &glide
    };

    let mut unwanted = mem::take(&mut playback.playing);
    for voice in voices {
        let instance = match unwanted.remove(&voice.id) {
            Some(instance) => {
                kira.steer(&instance, voice, swell, &glide);
                instance
            }
            None => kira.start(voice, playback.mixer.bank.get(voice.clip, voice.air)),
        };
        playback.playing.insert(voice.id, instance);
    }
    for instance in unwanted.values() {
        kira.stop(instance);
    }
}

impl Kira<'_> {
    /// The asset only lends Kira the bank's samples, and is freed once the request has been served.
    fn start(&mut self, voice: Voice, recording: &Recording) -> Handle<AudioInstance> {
        let sound = StaticSoundData {
            sample_rate: recording.sample_rate_hz,
            frames: Arc::clone(&recording.samples),
            settings: default(),
            slice: None,
        };
        let mut request = self.channel.play(self.sources.add(AudioSource { sound }));
        request
            .with_volume(decibels(voice.gain))
            .with_playback_rate(voice.rate.into())
            .with_panning(voice.pan);
        if recording.is_looped {
            // Two cars of one kind must not play in step.
            request
                .looped()
                .start_from((0.99 * fastrand::f32() * recording.length_s()).into())
                .fade_in(FADE_IN);
        }
        request.handle()
    }

    fn is_queued(&self, instance: &Handle<AudioInstance>) -> bool {
        self.channel.state(instance) == bevy_kira_audio::PlaybackState::Queued
    }

    /// A sound that has stopped has none.
    fn position_s(&self, instance: &Handle<AudioInstance>) -> Option<f32> {
        Some(self.instances.get(instance)?.state().position()? as f32)
    }

    fn steer(
        &mut self,
        instance: &Handle<AudioInstance>,
        voice: Voice,
        swell: &AudioTween,
        glide: &AudioTween,
    ) {
        if let Some(instance) = self.instances.get_mut_untracked(instance) {
            instance.set_decibels(decibels(voice.gain), swell.clone());
            instance.set_playback_rate(voice.rate.into(), glide.clone());
            instance.set_panning(voice.pan, glide.clone());
        }
    }

    /// The fade goes on without the asset, which `bevy_kira_audio` would never free.
    fn stop(&mut self, instance: &Handle<AudioInstance>) {
        if let Some(mut instance) = self.instances.remove(instance) {
            instance.stop(FADE_OUT);
        }
    }
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}
